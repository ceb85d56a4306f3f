may_lack = None  # FORWARD
written_rows = None  # FORWARD
