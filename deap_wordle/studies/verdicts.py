"""A study in words and tables, for the terminal and the page alike."""

from collections.abc import Iterator
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

from deap_wordle.studies.intervals import CONFIDENCE, UNCLEAR
from deap_wordle.studies.measures import MEASURES, Measure

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study

_WIDTH = 100
_UNEVEN = 1.01  # arms whose games differ by more than this factor did not have one budget


class Table(NamedTuple):
    """Text to show. The first row holds the headings."""

    title: str
    rows: list[list[str]]
    sentences: list[str]


def summary_text(study: "Study") -> str:
    """All that a study says, as plain text."""
    parts = []
    for title, rows, sentences in overview(study), *comparison_tables(study):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        parts += ["\n".join([title, *lines]), "\n".join(fill(one, _WIDTH) for one in sentences)]
    notes = [method(study), *(f"Warning: {warning}" for warning in study.warnings)]
    return "\n\n".join(filter(None, [*parts, "\n".join(fill(note, _WIDTH) for note in notes)]))


def overview(study: "Study") -> Table:
    """Each arm's medians."""
    shown = {
        "own opener": "win_rate",
        "random opener": "random_opener_win_rate",
        "guesses": "mean_guesses",
        "wins kept": "wins_kept",
        "games": "games",
        "seconds": "seconds",
    }
    rows = [["arm", "runs", *shown]]
    for arm in study.arms:
        runs = study.results[study.results["arm"] == arm]
        medians = (MEASURES[name].show(runs[name].dropna().median()) for name in shown.values())
        rows.append([arm, str(len(runs)), *medians])
    return Table("Medians over seeds", rows, [])


def comparison_tables(study: "Study") -> list[Table]:
    """For each of the study's measures, its intervals and a sentence for each verdict."""
    tables, control = [], study.arms[0]
    for name in study.measures:
        measure, sentences = MEASURES[name], []
        rows = [["arm", "median", "interval", f"less {control}", "interval", "verdict"]]
        for one in study.comparisons[study.comparisons["measure"] == name].to_dict("records"):
            around = f"{measure.show(one['low'])} to {measure.show(one['high'])}"
            row = [one["arm"], measure.show(one["median"]), around if one["runs"] > 1 else "-"]
            if one["arm"] == control:
                rows.append([*row, "", "", "control"])
                continue
            gap = measure.show_difference(one["difference"])
            rows.append([*row, gap, _span(one, measure), one["verdict"]])
            sentences.append(_sentence(one, measure, control))
        tables.append(Table(measure.title.capitalize(), rows, sentences))
    return tables


def _span(one: dict[Any, Any], measure: Measure) -> str:
    low, high = (measure.show_difference(one[f"difference_{end}"]) for end in ("low", "high"))
    return "-" if low == "-" else f"{low} to {high}"


def _sentence(one: dict[Any, Any], measure: Measure, control: str) -> str:
    arm, span, unit = one["arm"], _span(one, measure), " points" * measure.share
    if one["verdict"] != UNCLEAR:
        gap = measure.show_difference(abs(one["difference"])).removeprefix("+")
        return f"{arm} is {one['verdict']} than {control} in {measure.title}, by {gap}{unit}."
    if span == "-":
        why = f"{'no' if one['pairs'] == 0 else 'too few'} seeds have a value for both"
    elif one["difference_low"] == one["difference_high"]:
        why = "they are equal on every seed"
    else:
        why = f"the difference may be anywhere from {span}{unit}"
    return f"These seeds cannot tell {arm} from {control} in {measure.title}: {why}."


def method(study: "Study") -> str:
    """How many comparisons were made, and what the intervals mean."""
    count, least = study.comparisons["comparisons"].iloc[0], study.comparisons["coverage"].min()
    text = {0: "No comparison was made.", 1: "1 comparison was made."}.get(
        count, f"{count} comparisons were made."
    )
    if count:
        level = f"{CONFIDENCE:.0%}"
        text += " A difference is the mean over paired seeds, and " + (
            f"its interval is Student's t at {level}."
            if count == 1
            else f"their intervals (Student's t) are widened to hold all together at {level}."
        )
    return text + (f" A median's interval holds at {least:.0%} or more." if least > 0 else "")


def warnings_for(study: "Study") -> Iterator[str]:
    """Each thing that makes the comparison unfair or incomplete."""
    by_arm = study.results.groupby("arm", sort=False)
    for column, did, slack in ("games", "played", _UNEVEN), ("words", "were tested on", 1):
        if len(counts := by_arm[column].mean()) and counts.max() > slack * counts.min():
            each = ", ".join(f"{arm} {count:,.0f}" for arm, count in counts.items())
            yield f"The arms {did} different numbers of {column}: {each}."
    for name, chance in by_arm["random_legal_win_rate"].median().dropna().items():
        yield f"{name} plays in hard mode, where a player of random legal words wins {chance:.1%}."
    if helped := [str(arm) for arm, runs in by_arm if runs["gradients"].any()]:
        yield f"Gradients had a part in {', '.join(helped)}."
    for arm in study.arms:
        seeds = [run.settings["seed"] for (name, _), run in study.runs.items() if name == arm]
        if len(set(seeds)) < len(seeds):
            yield f"Runs of {arm} share a seed, so they are not independent: pass its seed on."
    for name, failed in study.failures.groupby("arm", sort=False):
        listed = "s" * (len(failed) > 1) + " " + ", ".join(map(str, failed["seed"]))
        yield f"{name!s} failed on seed{listed}: {failed['error'].iloc[0]}"
    if study.waiting:
        total = len(study.arms) * len(study.seeds)
        yield f"{study.waiting} of {total} runs have not finished, and are left out."
    if study.code_versions > 1:
        yield f"{study.code_versions} versions of deap-wordle's code made these runs."
