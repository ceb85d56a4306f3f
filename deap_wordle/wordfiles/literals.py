"""The value of one expression in JSON, JavaScript or Python, parsed by `json`, `ast` or `json5`.

Lists and sets become lists, and a mapping becomes a tuple of pairs. Nothing is ever run.
"""

import ast
import json
import keyword
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import json5

from deap_wordle.wordfiles.columns import FormatError, Unknown

MAX_MARKS = 1_000_000  # `ast` takes up to a kilobyte for each comma, colon or bracket.
MAX_JSON5 = 50_000  # `json5` is pure Python, and reads about so many characters a second.

_DOCSTRING = r"""(?s:"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z))"""
STRING = rf"""{_DOCSTRING}|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_LISTED_STRINGS = re.compile(rf"(?<![\w\])=])(?<!= )\[((?:\s*+(?>{STRING})\s*+,?)++)")
_KEYWORDS = "|".join(filter(str.islower, keyword.kwlist))
# What must be quoted to make Python of it: break and 007, and in a list without quotes, ice-cream.
_NOT_PYTHON = rf"-?[$\d][\w.$+-]*+|{_KEYWORDS}"
_NOT_A_NAME = rf"(?!\+\W)[^\W\d]*+[-+.$\d][\w.$+-]*+|{_KEYWORDS}"
# Code that leaves a list's words as they are: types, copies, sorting and changes of case.
_NEUTRAL = r"""(?x:
    \bnew\ | \.from(?=\() | \[\]\w++(?=\s*+\{) | (?<=\w)<[\w\ ,]*+>(?=\()
  | \ as\ (?:const|[\w\ \[\]<>,]++$) | \[:\] | \.(?:copy|slice)\(\)
  | \.(?:sort|toSorted)\((?:[^()]++|\([^()]*+\))*+\)
  | \.map\(\(?(?P<js>\w++)\)?\ ?=>\ ?(?P=js)(?:\.(?:toLowerCase|toUpperCase|trim)\(\))*+\))"""
_COMPREHENSION = r"([\[{(])(\w++)(?:\.(?:lower|upper|strip)\(\))*+ for \2 in ([\w +|]++)([]})])"
_COPIERS = re.compile(
    r"(?i)(?:array|as)?list|tuple|(?:frozen|hash)?set|(?:ordered)?dict|map|array|deque|series"
    r"|counter|sorted|shuffled?|freeze"
)
_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)
_LITERALS = ast.List | ast.Tuple | ast.Set | ast.Dict
_CONSTANTS = {"true": True, "false": False, "null": None}


class NotUnderstoodError(Exception):
    """An expression whose value is not known. Its argument is the `Unknown` part."""


def unknown(source: str, line: int) -> Unknown:
    """A piece of code that is not understood, shortened for a message."""
    code = Unknown(" ".join(source[:200].split())[:60] or "=")
    code.line = line
    return code


def listed_strings(source: str) -> list[str]:
    """The strings that lists open with. They show that unknown code has to do with words."""
    lists = _LISTED_STRINGS.findall(source)
    return [string.strip("\"'") for inside in lists for string in re.findall(STRING, inside)]


def joined(first: Any, second: Any) -> Any:
    """Two lists or two mappings as one, or None if they are not of one such kind."""
    if not (isinstance(first, list | tuple) and isinstance(second, list | tuple)):
        return None
    if not (first and second):
        return (first or second)[:]
    return type(first)([*first, *second]) if type(first) is type(second) else None


class Evaluator:
    """Finds the values of the expressions in `code`. `look_up` gives a name's value, or None."""

    def __init__(self, code: str, look_up: Callable[[str], Any]) -> None:
        self._look_up, self._file_length, self._line = look_up, len(code), 1
        self._marks = len(re.sub(rf"(?:{STRING}|[\w\s]+)++", "", code))
        #: Whether a bare name is a variable, as it is beside quoted words, or else a word.
        self.is_quoted = False

    def value(self, source: str, line: int) -> Any:
        """The value of the source that starts on `line`. It may also raise `SyntaxError`."""
        with suppress(ValueError):
            return _JSON.decode(source)
        if self._marks > MAX_MARKS:
            raise FormatError(f"only strict JSON may have over {MAX_MARKS:,} commas and brackets")
        self._line, source = line, self._as_python(source)
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes that only JavaScript has
                return self._value(ast.parse(f"({source})", mode="eval").body)
        except SyntaxError:
            with suppress(ValueError):
                if self._file_length <= MAX_JSON5 and source.startswith(("[", "{")):
                    return json5.loads(source, object_pairs_hook=tuple)
            raise

    def _as_python(self, source: str) -> str:
        def rewrite(pattern: str, change: Callable[[re.Match[str]], str]) -> str:
            either = f"{pattern}|(?P<string>{STRING})"
            return re.sub(either, lambda m: m["string"] or change(m), source)

        source = rewrite(_COMPREHENSION, lambda m: f"{m[1]}*({m[3]}),{m[4]}")
        source = rewrite(r"\.\.\.(?=\s*+[\w\[(])", lambda _: "*")
        source = rewrite(_NEUTRAL, lambda _: "")
        # A "?" stops Python from joining strings that lack a comma.
        bare = _NOT_PYTHON if self.is_quoted else _NOT_A_NAME
        entry = rf"""(?:{STRING})(?=\s*+(["'])?)|((?<!\.)(?:{bare})(?!\w))|\w+"""
        return re.sub(entry, lambda m: repr(m[2]) if m[2] else m[0] + "?" * bool(m[1]), source)

    def _value(self, node: ast.expr) -> Any:
        """Like `ast.literal_eval`, but sets keep their order, and lists may be made of others."""
        match node:
            case ast.Constant(value):
                return value
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [entry for item in items for entry in self._entries(item)]
            case ast.Dict(keys, values):
                return tuple(
                    pair for item in zip(keys, values, strict=True) for pair in self._pairs(*item)
                )
            case ast.Name(name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Name(name) | ast.Attribute(attr=name) if (
                found := self._look_up(name)
            ) is not None:
                return found
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return self._joined(node, [left, right])
            case ast.Call(ast.Attribute(ast.List(items), "flat"), [], []):
                return self._joined(node, [ast.List([_spread(item) for item in items])])
            case ast.Call(ast.Attribute(first, "concat" | "union"), rest, []):
                return self._joined(node, [first, ast.List([_spread(part) for part in rest])])
            case ast.Call(
                ast.Attribute(ast.Constant(str(text)), "split"),
                [] | [ast.Constant(str())] as by,
                [],
            ):
                return text.split(self._value(by[0]) or None if by else None)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [] | [_] as parts, []) if (
                _COPIERS.fullmatch(name)
            ):
                return self._joined(node, parts)
        raise self._not_understood(node)

    def _joined(self, node: ast.expr, parts: list[ast.expr]) -> Any:
        whole: Any = []
        for part in parts:
            if (whole := joined(whole, self._value(part))) is None:
                raise self._not_understood(node)
        return whole

    def _entries(self, item: ast.expr) -> list[Any]:
        """What one item of a list adds to it."""
        if isinstance(item, ast.Starred):
            if not isinstance(spread := self._value(item.value), list):
                raise self._not_understood(item)
            return spread
        try:
            value = self._value(item)
        except NotUnderstoodError:
            if self.is_quoted or isinstance(item, _LITERALS):
                raise
            return [ast.unparse(item)]
        return value if isinstance(value, list) and not isinstance(item, _LITERALS) else [value]

    def _pairs(self, key: ast.expr | None, item: ast.expr) -> Any:
        """What one item of a mapping adds to it. An unknown value spoils only its own column."""
        if key is None:
            if not isinstance(spread := self._value(item), tuple):
                raise self._not_understood(item)
            return spread
        name = getattr(key, "id", None) or str(self._value(key))
        try:
            return [(name, self._value(item))]
        except NotUnderstoodError as error:
            source = ast.unparse(item)
            if strings := listed_strings(source):
                return [(name, [*strings, error.args[0]])]
            return [(name, error.args[0] if self.is_quoted else source)]

    def _not_understood(self, node: ast.expr) -> NotUnderstoodError:
        return NotUnderstoodError(unknown(ast.unparse(node), self._line + node.lineno - 1))


def _spread(node: ast.expr) -> ast.expr:
    """What `concat` or `flat` takes: a list, or a single word."""
    is_list = not isinstance(node, ast.Constant | ast.Starred)
    return ast.copy_location(ast.Starred(node), node) if is_list else node
