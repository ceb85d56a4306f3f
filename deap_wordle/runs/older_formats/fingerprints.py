FormerWalk = None  # FORWARD
