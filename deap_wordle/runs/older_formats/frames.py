shards_of = None  # FORWARD
with_totals = None  # FORWARD
