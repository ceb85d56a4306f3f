"""Settings as people write them: in TOML files, and as the text of flags."""

import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from deap_wordle.atomic import write_text
from deap_wordle.errors import InputError, suggestion
from deap_wordle.runs.settings import KINDS, Settings
from deap_wordle.textfiles import read_text

MAX_BYTES = 1_000_000
# The parser's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


class TomlFile:
    """A TOML file's `table`, and errors that name the line of a key."""

    def __init__(self, path: Path) -> None:
        text = re.sub("\r\n?", "\n", read_text(path, max_bytes=MAX_BYTES)).replace("\xa0", " ")
        self.path, self._lines = path, text.split("\n")
        if not text.strip():  # as a failed save leaves it; the defaults are not what was meant
            raise InputError(f"{path}: the file is empty")
        if key := _LONG_KEY.search(text):
            number = text.count("\n", 0, key.start()) + 1
            raise InputError(f"{path}, line {number}: a dotted key has too many parts")
        try:
            self.table = tomllib.loads(text)
        except RecursionError:
            raise InputError(f"{path}: nested too deeply to be a settings file") from None
        except ValueError as error:
            raise _syntax_error(path, text, error) from error

    def error(self, message: object, *keys: str) -> InputError:
        """An error at the line of a key, given after the names of the tables that hold it."""
        at = 0
        for key in keys:
            named = re.compile(rf"""(?:^|[\[.{{,])[ \t"']*+{re.escape(key)}["']?\s*[=\].]""")
            lines = enumerate(self._lines[at:], at)
            at = next((n for n, line in lines if named.search(line.partition("#")[0])), at)
        return InputError(f"{self.path}, line {at + 1}: {message}")

    def settings(self, table: dict[str, Any], *under: str) -> dict[str, Any]:
        """A table's settings. Keys may use any case and dashes; paths start from the file."""
        values: dict[str, Any] = {}
        for key, value in table.items():
            name = re.sub("[- ]", "_", key.strip("- ").lower())
            try:
                if name not in KINDS:
                    if isinstance(value, dict) and not under:
                        raise InputError(f"settings go at the top of the file, not under [{key}]")
                    raise InputError(f"unknown setting {key[:60]!r}; {suggestion(name, KINDS)}")
                if name in values:
                    raise InputError(f"{name} is set twice")
                values[name] = parse_setting(name, value)
                Settings(**values)
            except InputError as error:
                raise self.error(error, *under, key) from error
        return {k: self.path.parent / v if isinstance(v, Path) else v for k, v in values.items()}


def gather_settings(config: Path | None, flags: dict[str, Any]) -> Settings:
    """The settings of a file, if there is one, overridden by the text of flags."""
    values = read_settings(config) if config else {}
    return Settings(**override(values, {k: parse_setting(k, text) for k, text in flags.items()}))


def override(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """The values with the changes, in which one way to schedule shards ends the other."""
    ended = {"shard_every", "shard_size"} if "shards" in changes else set()
    ended |= {"shards"} if changes.keys() & {"shard_every", "shard_size"} else set()
    return {name: value for name, value in values.items() if name not in ended} | changes


def read_settings(path: Path) -> dict[str, Any]:
    """The settings in a file."""
    file = TomlFile(path)
    return file.settings(file.table)


def write_settings(path: Path, settings: Settings, words: Path) -> None:
    """Write a run's settings, in a form that `--config` takes."""
    table = {"words": words.name} | settings.essential()
    if settings.shards is not None:
        table["shards"] = {str(generation): size for generation, size in settings.shards.items()}
    write_text(path, tomli_w.dumps(table))


def parse_setting(name: str, value: Any) -> Any:
    """A value in its setting's type. `Settings` checks the range, and names what does not fit."""
    kind = KINDS[name]
    if kind is dict:
        return _parse_shards(value)
    if kind is Path:
        if not isinstance(value, str) or not value.strip() or re.search("[\x00-\x1f]", value):
            raise InputError(
                f"{name} must be a path, not {value!r}"
                + "; in a file, backslashes need 'single quotes'" * ("\\" in repr(value))
            )
        return Path(os.path.expanduser(value))
    if kind is bool and not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}")
    if kind is str and type(value) in (str, int):
        return str(value).strip() if name in ("column", "label") else str(value).strip().lower()
    if kind is str:
        raise InputError(f"{name} must be a name, not {value!r}")
    if isinstance(value, str):
        with suppress(ValueError):
            return kind(value)
        return value.strip().lower()
    if kind is float and type(value) is int:
        return float(str(value))  # by way of text, a huge number is infinity and not an overflow
    return int(value) if kind is int and isinstance(value, float) and value.is_integer() else value


def _parse_shards(value: Any) -> dict[int, Any]:
    try:
        pairs = (
            value.items() if isinstance(value, dict) else [p.split(":") for p in value.split(",")]
        )
        shards = {int(generation): int(str(words)) for generation, words in pairs}
    except (AttributeError, ValueError):
        raise InputError(
            f"shards must pair generations with sizes, as in '10:100,20:400', not {value!r}"
        ) from None
    if len(shards) < len(pairs):
        raise InputError(f"shards names a generation twice in {value!r}")
    return shards


def _syntax_error(path: Path, text: str, error: ValueError) -> InputError:
    lines = text.rstrip().split("\n")
    cause, _, where = str(error).partition(" (at ")
    number = min(
        int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines), len(lines)
    )
    line = lines[number - 1].strip()
    advice = (
        'write key = value, with text in straight quotes as in preset = "tuned", and # comments'
    )
    if "overwrite" in cause:
        advice = "give each setting once"
    elif "\\" in line:
        advice = "backslashes need 'single quotes'"
    return InputError(f"{path}, line {number}: {cause} in {line[:60]!r}; {advice}")
