was_tested_in_part = None  # FORWARD
is_run_of = None  # FORWARD
upgrade_result = None  # FORWARD
