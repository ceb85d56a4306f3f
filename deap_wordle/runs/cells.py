read_name = None  # FORWARD
