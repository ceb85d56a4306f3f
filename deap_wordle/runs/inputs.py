"""What a run of `train` reads from files. Its folder keeps a copy, so that it resumes anywhere."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deap_wordle.atomic import remove_drafts
from deap_wordle.errors import InputError
from deap_wordle.evolution.settings import SETTINGS, Settings
from deap_wordle.policy.files import load_model, save_model
from deap_wordle.policy.model import Model
from deap_wordle.runs.description import Description, digest_of_words
from deap_wordle.runs.folder import RunFolder
from deap_wordle.runs.likeness import model_digest

COPIES = {name: setting.copy for name, setting in SETTINGS.items() if setting.copy}


@dataclass(frozen=True)
class Inputs:
    """Each field is what the setting of that name points to."""

    words: list[str]
    guesses: list[str] | None = None
    order: list[str] | None = None
    from_model: Model | None = None

    @classmethod
    def kept_in(cls, folder: RunFolder, settings: Settings) -> "Inputs":
        """The copies in a run's folder, which its own settings must name."""
        copies = {}
        for name, file in ({"words": folder.words.name} | COPIES).items():
            if isinstance(path := getattr(settings, name), Path):
                if path != folder.path / file:
                    raise InputError(f"{folder.settings}: {name} must stay {file!r}")
                copies[name] = path
        model = load_model(copies.pop("from_model")) if "from_model" in copies else None
        lists = {k: folder.read_words(v) for k, v in ({"words": folder.words} | copies).items()}
        return cls(**lists, from_model=model)

    def check_room(self, folder: RunFolder) -> None:
        """Raise an error if a new run would overwrite anything, other than its own leftovers."""
        folder.check_unused(self.words)
        for path, value in self._copies(folder).items():
            with suppress(InputError):
                read = load_model if isinstance(value, Model) else folder.read_words
                if not path.exists() or read(path) == value:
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

    def digests(self) -> Description:
        """What a run's description needs, besides the digest of all its words in order."""
        digests = {}
        if self.order:
            digests["order_sha256"] = digest_of_words(self.order)
        if self.from_model is not None:
            digests["from_model_sha256"] = model_digest(self.from_model)
        return digests

    def _copies(self, folder: RunFolder) -> dict[Path, list[str] | Model]:
        values = {folder.path / file: getattr(self, name) for name, file in COPIES.items()}
        return {path: value for path, value in values.items() if value is not None}
