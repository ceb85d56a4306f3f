"""Numbers as text, and the pages' templates filled in."""

from functools import cache
from statistics import median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def percent(share: float) -> str:
    """A share with one decimal, or as many as it takes not to pass for all or for none."""
    digits = 1
    while 0 < share < 1 and digits < 6 and round(100 * share, digits) in (0, 100):
        digits += 1
    return f"{share:.{digits}%}"


@cache
def templates() -> Environment:
    """The templates, which escape every value."""
    environment = Environment(
        loader=PackageLoader("deap_wordle.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(show=_show, median=median)
    environment.tests["missing"] = _is_missing
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _is_missing(value: Any) -> bool:
    return str(value) in ("None", "nan", "<NA>")  # by name, so as not to load pandas


def _show(value: Any, form: str = ",.0f") -> str:
    if _is_missing(value):
        return "\N{EN DASH}"
    return percent(value) if form == ".1%" else format(value, form)
