"""The digests of a function, as a study of format 1 made them."""

from collections.abc import Iterator
from types import FunctionType
from typing import Any

from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.policy.model import Model
from deap_wordle.runs.fingerprints import Walk

#: Each of our functions counted with its module, and these have moved.
_FORMER_MODULES = {
    name: f"deap_wordle.{module}"
    for module, names in {
        "evolution.grid": ["vary_on_grid"],
        "operators.initialise": ["init_he_normal", "init_tied"],
        "operators.mate": ["mate_blocks", "mate_published"],
        "operators.mutate": ["mutate_tied"],
        "policy.network": ["split_layers"],
        "polishing.polish": ["polish"],
        "reports.page": ["write_report"],
        "reports.studies": ["load_study"],
        "reports.study_plots": ["plot_curves", "plot_seeds"],
        "workflows.study": ["run_study"],
    }.items()
    for name in names
}


class FormerWalk(Walk):
    """Toolboxes and models now hold other values, so each keeps its `saved` digest.

    A change in one shows when the arm's runs are set up again.
    """

    def __init__(self, saved: dict[str, str]) -> None:
        super().__init__()
        self._saved = saved

    def digest(self, value: Any, name: str = "") -> str:
        if name and name in self._saved and isinstance(value, Toolbox | Model):
            return self._saved[name]
        return super().digest(value, name)

    def _our_module(self, function: FunctionType) -> Iterator[str]:
        yield _FORMER_MODULES.get(function.__code__.co_qualname, function.__module__)
