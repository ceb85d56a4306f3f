"""Former names, until their last importers have moved."""
