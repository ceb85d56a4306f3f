"""Lineage statistics, plots and the HTML page.

The public names are listed in `__init__.pyi`. Each loads on first use, so that reading a run does
not wait for Matplotlib.
"""

import lazy_loader

# Users find these here too, though they belong to the packages that build on this one.
_OF_STUDIES = {
    "pages": ["write_report"],
    "studies.page": ["plot_curves", "plot_seeds", "plot_sweep"],
    "studies.study": ["Study", "load_study"],
}
_get_ours, _, _ours = lazy_loader.attach_stub(__name__, __file__)
_get_theirs, _, _theirs = lazy_loader.attach("deap_wordle", submod_attrs=_OF_STUDIES)
__all__ = [*_ours, *_theirs]


def __getattr__(name: str) -> object:
    return (_get_theirs if name in _theirs else _get_ours)(name)


__dir__ = __all__.copy
