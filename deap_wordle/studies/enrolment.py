"""Setting what a study is asked for beside what its folder holds."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from deap_wordle.errors import InputError
from deap_wordle.runs.fingerprints import package_fingerprint
from deap_wordle.runs.older_formats.studies import was_tested_in_part
from deap_wordle.studies.arms import Arm
from deap_wordle.studies.folder import Manifest, Result, Slot, StudyFolder
from deap_wordle.studies.word_lists import answers_digest

_Notify = Callable[[str], None]
_Key = tuple[str, int]


def enrol(
    folder: StudyFolder, arms: Mapping[str, Arm], asked: Manifest, notify: _Notify
) -> Manifest:
    """Record what is asked for, once it is clear that no arm has changed."""
    old = folder.read_manifest() if folder.manifest.exists() else asked
    folders, descriptions, mended = dict(old.folders), dict(old.descriptions), []
    for name, arm in arms.items():
        if name not in folders:
            folders[name] = folder.name_folder(name, list(folders.values()))
        elif begun := [slot for slot in folder.used_slots(old, name) if slot.run.holds_run()]:
            for slot in filter(Slot.is_done, begun):
                slot.read_result()  # which refuses one from another place
            if (change := arm.change_since(descriptions[name], begun)) is None:
                continue
            if any(slot.is_done() or not slot.error.exists() for slot in begun):
                raise InputError(
                    f"arm {name!r} has changed since it ran: {change}; "
                    f"put that back, give the arm a new name, or delete {begun[0].folder}"
                )
            mended.append(begun[0].folder)
        descriptions[name] = arm.describe()
    for path in mended:
        notify(f"An arm has changed since its runs failed. They are kept in {_set_aside(path)}.")
    if dropped := [name for name in old.arms if name not in arms]:
        notify(f"Left out of the study, but kept in its folder: {', '.join(dropped)}.")
    manifest = replace(asked, folders=folders, descriptions=descriptions)
    folder.write_manifest(manifest)
    return manifest


def _set_aside(arm: Path) -> Path:
    names = (arm.with_name(f"{arm.name}.failed-{number}") for number in count(1))
    return arm.rename(next(name for name in names if not name.exists()))


def missing_runs(
    slots: Mapping[_Key, Slot], arms: Mapping[str, Arm], notify: _Notify
) -> dict[_Key, str | None]:
    """The runs still to do, rid of what earlier attempts said.

    A finished one is among them if its champion lacks a score. It comes with the code that made it.
    """
    done = {key: slot.read_result() for key, slot in slots.items() if slot.is_done()}
    if done:
        notify(f"{len(done)} of {len(slots)} runs are done already.")
    if stale := sum(result.code != package_fingerprint() for result in done.values()):
        notify(f"{stale} of them ran on other code of deap-wordle: a new folder measures this one.")
    missing: dict[_Key, str | None] = {}
    for key, slot in slots.items():
        if key not in done or _lacks_a_score(slot, done[key], arms[slot.arm]):
            missing[key] = done[key].code if key in done else None
            slot.result.unlink(missing_ok=True)
            slot.error.unlink(missing_ok=True)
    if again := len(missing.keys() & done.keys()):
        notify(f"{again} of their champions will be scored again, on words that they lack.")
    return missing


def _lacks_a_score(slot: Slot, result: Result, arm: Arm) -> bool:
    return (result.owner is None and was_tested_in_part(slot.run)) or any(
        result.others.get(name, {}).get("answers") != answers_digest(words.words)
        for name, words in arm.word_lists.items()
    )
