package_fingerprint = None  # FORWARD
Walk = None  # FORWARD
