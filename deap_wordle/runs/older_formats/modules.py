"""A study of format 1 digested each of our functions with its module, and these have moved."""

FORMER_MODULES = {
    name: f"deap_wordle.{module}"
    for module, names in {
        "evolution.grid": ["vary_on_grid"],
        "operators.initialise": ["init_he_normal", "init_tied"],
        "operators.mate": ["mate_blocks", "mate_published"],
        "operators.mutate": ["mutate_tied"],
        "policy.network": ["split_layers"],
        "polishing.polish": ["polish"],
        "reports.page": ["write_report"],
    }.items()
    for name in names
}
