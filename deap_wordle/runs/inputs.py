"""What a run of `train` reads from files. Its folder keeps a copy, so that it resumes anywhere."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from deap_wordle.atomic import remove_drafts
from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.game.rules import Rules
from deap_wordle.policy.files import load_model, save_model
from deap_wordle.policy.model import Model
from deap_wordle.runs.folder import RunFolder

_COPIES = {name: setting.copy for name, setting in SETTINGS.items() if setting.copy}


@dataclass(frozen=True)
class Inputs:
    """The rules that the words were read by, and what each setting of these names points to."""

    words: list[str]
    rules: Rules
    guesses: list[str] | None = None
    order: list[str] | None = None
    from_model: Model | None = None

    @classmethod
    def kept_in(cls, folder: RunFolder, settings: Settings) -> "Inputs":
        """The copies in a run's folder, which its own settings must name."""
        rules = settings.rules()
        copies = {"words": _read(folder, folder.words, rules)}
        for name, file in ({"words": folder.words.name} | _COPIES).items():
            if isinstance(path := getattr(settings, name), Path):
                if path != folder.path / file:
                    raise InputError(f"{folder.settings}: {name} must stay {file!r}")
                copies[name] = copies.get(name) or _read(folder, path, rules)
        return cls(rules=rules, **copies)

    def complete(self, settings: Settings) -> Settings:
        """The settings in full, with these rules and these files, wherever they came from."""
        files = {name: Path(file) for name, file in _COPIES.items() if getattr(self, name)}
        return replace(settings.in_full().with_rules(self.rules), **files)

    def check_room(self, folder: RunFolder) -> None:
        """Raise an error if a new run would overwrite anything, other than its own leftovers."""
        folder.check_unused(self.words)
        for path, value in self._copies(folder).items():
            with suppress(InputError):
                if not path.exists() or _read(folder, path, self.rules) == value:
                    continue
            raise InputError(f"{folder.path} holds {path.name}, which a run would overwrite")

    def keep_in(self, folder: RunFolder) -> None:
        """Write the copies."""
        for path, value in self._copies(folder).items():
            remove_drafts(path)
            if path.exists():  # it holds the same, and may be the user's own file
                continue
            if isinstance(value, Model):
                save_model(value, path)
            else:
                folder.write_words(value, path)
        folder.write_words(self.words)

    def _copies(self, folder: RunFolder) -> dict[Path, list[str] | Model]:
        values = {folder.path / file: getattr(self, name) for name, file in _COPIES.items()}
        return {path: value for path, value in values.items() if value}


def _read(folder: RunFolder, path: Path, rules: Rules) -> Any:
    return load_model(path) if path.suffix == ".npz" else folder.read_words(rules, path)
