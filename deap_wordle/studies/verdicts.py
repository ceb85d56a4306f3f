"""A study in words and tables, for the terminal, the page and a paper alike."""

from collections.abc import Iterator
from textwrap import fill
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from deap_wordle.studies.intervals import CONFIDENCE, UNCLEAR
from deap_wordle.studies.measures import SCORES, TARGET_MEASURES, Measure, score_column

if TYPE_CHECKING:
    from deap_wordle.studies.study import Study

_WIDTH = 100
_UNEVEN = 1.01  # arms whose games differ by more than this factor did not have one budget
_SCORE_HEADINGS = ("own opener", "random opener", "guesses")


class Table(NamedTuple):
    """Text to show. The first row holds the headings."""

    title: str
    rows: list[list[str]]
    sentences: list[str]


def summary_text(study: "Study") -> str:
    """All that a study says, as plain text."""
    parts = []
    for title, rows, sentences in *overviews(study), *comparison_tables(study):
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in rows
        ]
        parts += ["\n".join([title, *lines]), "\n".join(fill(one, _WIDTH) for one in sentences)]
    notes = [method(study), *(f"Warning: {warning}" for warning in study.warnings)]
    return "\n\n".join(filter(None, [*parts, "\n".join(fill(note, _WIDTH) for note in notes)]))


def overviews(study: "Study") -> Iterator[Table]:
    """Each arm's medians: on its own list, on each further one, and to the target."""
    more = {"wins kept": "wins_kept", "games": "games", "seconds": "seconds"}
    own = dict(zip(_SCORE_HEADINGS, SCORES, strict=True))
    yield _medians(study, "Medians over seeds", own | more)
    for name in study.word_lists:
        columns = {heading: score_column(score, name) for heading, score in own.items()}
        yield _medians(study, f"Medians on the list {name}", columns)
    if study.target is not None:
        columns = dict(zip(("games", "processor seconds"), TARGET_MEASURES, strict=True))
        table = _medians(study, f"Medians to win {100 * study.target:g}% of the test", columns)
        reached = study.by_seed("games_to_target").lt(float("inf")).sum()
        for row, cell in zip(table.rows, ["reached", *reached], strict=True):
            row.insert(2, str(cell))
        yield table


def _medians(study: "Study", title: str, columns: dict[str, str]) -> Table:
    rows = [["arm", "runs", *columns]]
    for arm in study.arms:
        runs = study.results[study.results["arm"] == arm]
        medians = (
            study.shown(name).show(runs[name].dropna().median()) for name in columns.values()
        )
        rows.append([arm, str(len(runs)), *medians])
    return Table(title, rows, [])


def comparison_tables(study: "Study") -> list[Table]:
    """For each of the study's measures, its intervals and a sentence for each verdict."""
    tables, control = [], study.arms[0]
    for name in study.measures:
        measure, sentences = study.shown(name), []
        rows = [["arm", "median", "interval", "difference", "interval", "verdict"]]
        for one in study.comparisons[study.comparisons["measure"] == name].to_dict("records"):
            around = f"{measure.show(one['low'])} to {measure.show(one['high'])}"
            row = [one["arm"], measure.show(one["median"]), around if one["runs"] > 1 else "-"]
            rows.append([*row, *_against_control(one, measure).values()])
            if one["arm"] != control:
                sentences.append(_sentence(one, measure, control))
        tables.append(Table(measure.title[0].upper() + measure.title[1:], rows, sentences))
    return tables


def paper_rows(study: "Study", compared: pd.DataFrame) -> Iterator[dict[str, str]]:
    """The rows of `compare` as text. Shares are in percent, with no sign that LaTeX would read."""
    for one in compared.to_dict("records"):
        measure, arm = study.shown(name := one["measure"]), one["arm"]
        row = {"arm": arm, "measure": measure.title + " (percent)" * measure.share}
        row["median"] = measure.show(one["median"]).removesuffix("%")
        row["random opener"] = ""
        forced = name.replace("win_rate", "random_opener_win_rate", 1)
        if forced != name and forced in study.results:
            beside = study.by_seed(forced)[arm].dropna().median()
            row["random opener"] = measure.show(beside).removesuffix("%")
        if one["censored"]:
            row["median"] += f" ({one['runs'] - one['censored']} of {one['runs']} reached)"
        yield row | _against_control(one, measure)


def _against_control(one: dict[Any, Any], measure: Measure) -> dict[str, str]:
    if one["verdict"] == "control":
        return {"difference": "", "interval": "", "verdict": "control"}
    gap = measure.show_difference(one["difference"])
    return {"difference": gap, "interval": _span(one, measure), "verdict": one["verdict"]}


def _span(one: dict[Any, Any], measure: Measure) -> str:
    low, high = (measure.show_difference(one[f"difference_{end}"]) for end in ("low", "high"))
    return "-" if low == "-" else f"{low} to {high}"


def _sentence(one: dict[Any, Any], measure: Measure, control: str) -> str:
    arm, unit, end = one["arm"], " points" * measure.share, "."
    if one["horizon"] == one["horizon"] and not one["reason"]:
        end = f", with each run counted up to {measure.show(one['horizon'])}."
    if one["verdict"] != UNCLEAR:
        gap = measure.show_difference(abs(one["difference"])).removeprefix("+")
        return f"{arm} is {one['verdict']} than {control} in {measure.title}, by {gap}{unit}{end}"
    why = one["reason"] or f"the difference may be anywhere from {_span(one, measure)}{unit}"
    return f"These seeds cannot tell {arm} from {control} in {measure.title}: {why}{end}"


def method(study: "Study") -> str:
    """How many comparisons were made, and what the intervals mean."""
    count, least = study.comparisons["comparisons"].iloc[0], study.comparisons["coverage"].min()
    text = {0: "No comparison was made.", 1: "1 comparison was made."}.get(
        count, f"{count} comparisons were made."
    )
    if count:
        hold = "its interval is" if count == 1 else "their intervals are"
        text += (
            f" A difference is the mean over paired seeds, and {hold} Student's t, widened to hold"
            f"{' all together' * int(count > 1)} at {CONFIDENCE:.0%} on data that are not normal."
        )
    return text + (f" A median's interval holds at {least:.0%} or more." if least > 0 else "")


def warnings_for(study: "Study") -> Iterator[str]:
    """Each thing that makes the comparison unfair or incomplete."""
    by_arm = study.results.groupby("arm", sort=False)
    for column, did, slack in ("games", "played", _UNEVEN), ("words", "were tested on", 1):
        if len(counts := by_arm[column].mean()) and counts.max() > slack * counts.min():
            each = ", ".join(f"{arm} {count:,.0f}" for arm, count in counts.items())
            yield f"The arms {did} different numbers of {column}: {each}."
    for name, runs in by_arm:
        if (known := runs["known_words"].min()) < (listed := runs["words"].min()):
            yield (
                f"{name!s} ended knowing as few as {known:,.0f} of its {listed:,} answers. "
                "The rest were injected for the test."
            )
    for arm, chance in by_arm["random_legal_win_rate"].median().dropna().items():
        yield f"{arm} plays in hard mode, where a player of random legal words wins {chance:.1%}."
    if helped := [str(arm) for arm, runs in by_arm if runs["gradients"].any()]:
        yield f"Trained with gradients: {', '.join(helped)}."
    for arm in filter(study.repeats_a_seed, study.arms):
        yield f"Runs of {arm} share a seed, so they are not independent: pass its seed on."
    for name, failed in study.failures.groupby("arm", sort=False):
        seeds = "s" * (len(failed) > 1) + " " + ", ".join(map(str, failed["seed"]))
        yield f"{name!s} failed on seed{seeds}: {failed['error'].iloc[0]}"
    if study.waiting:
        total = len(study.arms) * len(study.seeds)
        yield f"{study.waiting} of {total} runs have not finished, and are left out."
    if study.code_versions > 1:
        yield f"{study.code_versions} versions of deap-wordle's code made these runs."
