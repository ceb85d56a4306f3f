"""Studies: arms on several seeds, their folder, verdicts and page."""
