Inputs = None  # FORWARD
