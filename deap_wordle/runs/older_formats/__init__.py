gone = None  # FORWARD
