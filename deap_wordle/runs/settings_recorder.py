SettingsRecorder = None  # FORWARD
describe_settings = None  # FORWARD
