"""The settings of `train`, as people write them and as a run's folder keeps them.

The folder also keeps a copy of each file that they name, so that the run resumes anywhere.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli
import tomli_w

from deap_wordle.disk import read_text, write_text
from deap_wordle.errors import InputError, suggestion
from deap_wordle.evolution.settings import SETTINGS, Settings, override
from deap_wordle.evolution.toolbox import Toolbox
from deap_wordle.game.rules import Rules
from deap_wordle.older_formats import upgrade_settings
from deap_wordle.policy.files import load_model, save_model
from deap_wordle.policy.model import Model
from deap_wordle.runs import folder as files
from deap_wordle.runs.description import Description, describe_toolbox
from deap_wordle.runs.digests import digest_of_words, model_digest
from deap_wordle.runs.tables import table_columns
from deap_wordle.typing import Values

MAX_BYTES = 1_000_000
_SYNTAX = 'give each setting once as key = value, text in straight quotes as in preset = "tuned"'
_ESCAPES = "in a file, backslashes need 'single quotes'"
_WANTED = {Path: "a path", str: "a name", bool: "true or false"}
#: Each setting that names a file, and the name of that file's copy in a run's folder.
_COPIES = {name: setting.copy for name, setting in SETTINGS.items() if setting.copy}
_COPIES["words"] = files.WORDS


def plain_key(key: Any) -> str:
    """A key as people type it, in any case and with dashes, as Python would name it."""
    return re.sub("[- ]", "_", str(key).strip("- ").lower())


def setting_name(key: Any) -> str:
    """The setting that a key names, perhaps by its alias."""
    name = plain_key(key)
    for known, setting in SETTINGS.items():
        if name in (known, setting.alias):
            return known
    raise InputError(f"unknown setting {str(key)[:60]!r}; {suggestion(name, SETTINGS)}")


class TomlFile:
    """A TOML file's `table`, and errors that name the line of a key.

    `name_of` gives the setting that a key stands for, and refuses any that the file may not have.
    """

    def __init__(self, path: Path, name_of: Callable[[str], str] = setting_name) -> None:
        text = re.sub("\r\n?", "\n", read_text(path, max_bytes=MAX_BYTES)).replace("\xa0", " ")
        self.path, self._lines, self._name_of = path, text.split("\n"), name_of
        if not text.strip():  # as a failed save leaves it; the defaults are not what was meant
            raise InputError(f"{path}: the file is empty")
        try:
            self.table = tomli.loads(text.rstrip())
        except tomli.TOMLDecodeError as error:
            line = self._lines[error.lineno - 1].strip()
            fault = f"{error.msg:.99} in {line[:60]!r}; " + (_ESCAPES if "\\" in line else _SYNTAX)
            raise InputError(f"{path}, line {error.lineno}: {fault}") from error
        except (RecursionError, ValueError):
            raise InputError(f"{path}: a value is nested too deeply, or too long") from None

    def error(self, message: object, *keys: str) -> InputError:
        """An error at the line of a key, given after the names of the tables that hold it."""
        at = 0
        for key in keys:
            named = re.compile(rf"""(?:^|[\[.{{,])[ \t"']*+{re.escape(key)}["']?\s*[=\].]""")
            lines = enumerate(self._lines[at:], at)
            at = next((n for n, line in lines if named.search(line.partition("#")[0])), at)
        return InputError(f"{self.path}, line {at + 1}: {message}")

    def settings(self, table: Values, *under: str) -> Values:
        """A table's settings. Keys may use any case and dashes; paths start from the file."""
        values = {}
        for key, value in table.items():
            try:
                if isinstance(value, dict) and not under and key.lower() not in SETTINGS:
                    raise InputError(f"settings go at the top of the file, not in {key[:60]!r}")
                name = self._name_of(key)
                if name in values:
                    raise InputError(f"{name} is set twice")
                values[name] = parse_setting(name, value)
                Settings(**values)
            except (ValueError, RecursionError) as error:  # also a value too large to print
                raise self.error(error, *under, key) from error
        return {k: self.path.parent / v if isinstance(v, Path) else v for k, v in values.items()}


def gather_settings(config: Path | None, flags: Values) -> Settings:
    """The settings of a file, if there is one, overridden by the text of flags."""
    file = config and TomlFile(config)
    values = file.settings(file.table) if file else {}
    return Settings(**override(values, {k: parse_setting(k, text) for k, text in flags.items()}))


def write_settings(path: Path, settings: Settings) -> None:
    """Write a run's settings, in a form that `--config` takes."""
    shards = {"shards": {str(k): v for k, v in settings.shards.items()}} if settings.shards else {}
    write_text(path, tomli_w.dumps({"words": files.WORDS} | settings.essential() | shards))


def parse_setting(name: str, value: Any) -> Any:
    """A value in its setting's type. `Settings` checks the range, and names what does not fit."""
    kind, choices, text = SETTINGS[name].kind, SETTINGS[name].choices, str(value).strip()
    if kind is dict:
        return _parse_shards(value)
    if kind in (int, float):
        with suppress(ValueError):  # by way of text, a huge number is infinity and not an overflow
            return kind(value if isinstance(value, float) and value.is_integer() else text)
        return text.lower() if isinstance(value, str) else value
    is_path = isinstance(value, str) and text and not re.search("[\0-\x1f]", value)
    if not {Path: is_path, str: type(value) in (str, int), bool: type(value) is bool}[kind]:
        advice = f"; {_ESCAPES}" if "\\" in repr(value) else ""
        raise InputError(f"{name} must be {_WANTED[kind]}, not {value!r}{advice}")
    if kind is str or text.lower() in choices:
        return text.lower() if text.lower() in choices else text
    return Path(os.path.expanduser(value)) if kind is Path else value


def _parse_shards(value: Any) -> dict[int, int]:
    pairs = value.items() if type(value) is dict else [p.split(":") for p in str(value).split(",")]
    with suppress(ValueError):
        shards = {int(at): int(str(size)) for at, size in pairs}
        if len(shards) == len(pairs):
            return shards
    raise InputError(f"shards must be like '10:100,20:400', no generation twice, not {value!r}")


@dataclass(frozen=True)
class Inputs:
    """The rules that the words were read by, and what each setting of these names points to."""

    words: list[str]
    rules: Rules
    guesses: list[str] | None = None
    order: list[str] | None = None
    from_model: Model | None = None

    def complete(self, settings: Settings) -> Settings:
        """The settings in full, with these rules and these files, wherever they came from."""
        paths: Any = {name: Path(file) for name, file in _COPIES.items() if getattr(self, name)}
        return replace(settings.in_full().with_rules(self.rules), **paths)

    def check_room(self, folder: Path) -> None:
        """Raise an error if a new run would overwrite anything, other than its own leftovers."""
        if files.holds_run(folder):
            raise InputError(f"{folder} already holds a run: resume it, or choose another folder")
        copies = self._copies()
        names = files.SETTINGS_FILE, files.CHAMPION, files.PROGRESS, files.REPORT, files.CHECKPOINT
        for name in *names, files.SPARE_CHECKPOINT, *table_columns(), *copies:
            with suppress(InputError, KeyError):
                if not (folder / name).exists() or copies[name] == _read(folder / name, self.rules):
                    continue
            raise InputError(f"{folder} holds {name}, which a run would overwrite")

    def keep_in(self, folder: Path) -> None:
        """Write the copies."""
        for name, value in self._copies().items():
            if (folder / name).exists():  # it holds the same, and may be the user's own file
                continue
            if isinstance(value, Model):
                save_model(value, folder / name)
            else:
                write_text(folder / name, "\n".join(value) + "\n")

    def _copies(self) -> Values:
        return {file: getattr(self, name) for name, file in _COPIES.items() if getattr(self, name)}


def _read(path: Path, rules: Rules) -> Any:
    return load_model(path) if path.suffix == ".npz" else files.read_words(path, rules)


def read_run(folder: Path, **changes: Any) -> tuple[Settings, Inputs]:
    """The full settings and the inputs of a run of `train`, with the changes that are not None."""
    path = folder / files.SETTINGS_FILE
    if (folder / files.ABOUT).exists() or not files.holds_run(folder):
        files.read_about(folder)  # names a folder of another kind, or of a newer format
    if not path.exists():
        raise InputError(
            f"{folder} has no {path.name}: if a script recorded it, run that script again"
        )
    given = {name: value for name, value in changes.items() if value is not None}
    toml = TomlFile(path)
    settings = Settings(**toml.settings(upgrade_settings(toml.table)) | given)
    rules = settings.rules()
    copies = {}
    for name, file in _COPIES.items():
        named = getattr(settings, name)
        if isinstance(named, Path) or name == "words":
            if named != folder / file:
                raise InputError(f"{path}: {name} must stay {file!r}")
            copies[name] = _read(named, rules)
    inputs = Inputs(rules=rules, **copies)
    return inputs.complete(settings), inputs


def describe_settings(full: Settings, inputs: Inputs, toolbox: Toolbox) -> Description:
    """A run of `train`. Its settings decide its code and its founders."""
    settings: Values = describe_toolbox(toolbox) | {"weights": [1.0]} | full.essential()
    if inputs.order:
        settings["order_sha256"] = digest_of_words(inputs.order)
    if inputs.from_model is not None:
        settings["from_model_sha256"] = model_digest(inputs.from_model)
    label = settings.pop("label", None)
    generations = settings.pop("generations")
    return Description(
        settings=settings,
        preset=full.preset,
        words=inputs.words,
        generations=generations,
        label=label,
    )
