"""The lists in JSON, or those that a Python or JavaScript program assigns and adds to.

Nothing is ever run. The text is cut into statements, and `json`, `ast` or `json5` parses the value
of each. Where code is not understood, an `Unknown` joins the lists that it may change.
"""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any

import json5

from deap_wordle.typing import Values
from deap_wordle.wordfiles.columns import FormatError, Pairs, Unknown
from deap_wordle.wordfiles.forms import WordForm

MAX_MARKS = 1_000_000  # `ast` takes up to a kilobyte for each comma, colon or bracket.
MAX_JSON5 = 50_000  # `json5` is pure Python, and reads about so many characters a second.
MAX_COPIED = 1_000_000  # entries, from one list into another

_STRING = (
    r"""(?s:"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z))|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
)
_COMMENT = r"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)"
_OPENING = r"""[\[{(]\s*+(?:["'\[\]{}(#/*]|\.{3}|[\w$-]++\s*+[,:])"""
_DATA = rf"(?:\s|{_COMMENT})*+{_OPENING}"
_CODE = (
    r"(?m)^[ \t]*+(?:[\w$}][\w .$<>\[\]*]*+(?::[^=\n]*+)?=|export default)"
    rf"(?:[\w .<>(),+|]{{0,80}}?\s*+{_OPENING}| *+(?>{_STRING})\.split\()"
)
# A statement goes on past a line's end where an operator stands on either side of it.
_TOKEN = re.compile(
    rf"{_STRING}|[+|=\\]\s++|\n\s*+[+|.?:]|default\s++(?=\{{)|(?P<block>(?<=[\w)>])\s*+\{{)"
    r"|(?P<open>[\[{(])|(?P<close>[]})])|(?P<end>;|\n(?:[ \t]*+\n)*+)|(?P<comma>,(?=\s*+\w++ ?=))"
)
_DECLARATION = re.compile(r"\s*+(?:export )?(?:const|let|var) ")
_ASSIGNMENT = re.compile(
    r"(?s)\s*+(?!(?:if|elif|else|for|while|with|try|except|finally|case)\b)"
    r"(?P<prefix>(?:[\w$<>\[\]]++[ .])*)(?P<name>[\w$]++)"
    r"(?:\s*+(?::[^=]*+)?(?P<sign>[+|]?)=(?![=>])|(?<=export default)"
    r"|\.(?P<method>append|push|add|extend|update)(?=\())(?P<value>.+)"
)
# In any other code, a name whose list may change. To draw an answer with `pop` does not count.
_CHANGE = re.compile(
    rf"{_STRING}|(?:del |(?:apply|assign|addAll)\(|\)(?=\w++=[^=>])|^\s*+(?=\w++\.(?:pop|shift)\())"
    r"(\w++)|\b(\w++)(?:\[[^][\n]{0,99}+\])*+(?:(?: *+[-+|&^*]| |(?<=]))=(?![=>])|\.(?:append|push"
    r"|add\w*|extend|\w*update|remove\w*|unshift|splice|insert|discard|delete|clear|set\w*|put)\()"
)
# Names that stand for themselves: a program's keys, and nearly all in a file of data.
_KEY = r"(?<=[{,\s])[\w$-]++(?=\s*+:)"
_BARE = rf"{_KEY}|(?<![\w$])(?!(?:true|false|null)\b)[\w$][\w.$-]*+"
# JavaScript that leaves a list's words as they are: types, copies, sorting and changes of case.
_NEUTRAL = r"""(?x:
    \bnew\ | \.from(?=\() | (?<=\w)<[\w\ ,]*+>(?=\() | \ as\ (?:const|[\w\ \[\]<>,]++$) | \[:\]
  | \.(?:copy|slice)\(\)
  | \.(?:sort|toSorted)\((?:[^()]++|\([^()]*+\))*+\)
  | \.map\(\(?(?P<js>\w++)\)?\ ?=>\ ?(?P=js)(?:\.(?:toLowerCase|toUpperCase|trim)\(\))*+\))"""
_is_copier = re.compile(
    r"(?i)(?:array|as)?list|tuple|(?:frozen|hash)?set|(?:ordered)?dict|map|array|deque|series"
    r"|counter|sorted|shuffled?|freeze"
).fullmatch
_JSON = json.JSONDecoder(object_pairs_hook=Pairs, parse_int=str, parse_float=str)
_CONSTANTS = {"true": True, "false": False, "null": None}


def find_values(text: str, form: WordForm) -> Values | None:
    """A program's values by name, or a data file's one value. None if the file is plain."""
    is_data = re.match(_DATA, text) and not form.is_word(re.split(r"[\s,;]", text, maxsplit=1)[0])
    if not is_data and not re.search(_CODE, text[:4096]):
        return None
    with suppress(ValueError):
        return {"": _JSON.decode(text)}
    code = re.sub(f"({_STRING})|{_COMMENT}", lambda m: m[1] or "\n" * m[0].count("\n"), text)
    program = _Program(textwrap.dedent(code))
    return {"": program.data()} if is_data else program.variables()


def _statements(code: str) -> Iterator[tuple[int, str, bool]]:
    """Each statement's first line, its source, and whether it is inside a block."""
    start, line, depth, blocks, is_declared = 0, 1, 0, 0, False
    for token in _TOKEN.finditer(code + "\n;"):
        kind = token.lastgroup
        depth += (kind == "open") - (kind == "close")
        if kind == "comma" and not depth:  # as in `var a = [], b = []`
            is_declared = is_declared or bool(_DECLARATION.match(code, start))
        is_end = kind == "end" or (kind == "comma" and is_declared)
        if kind == "block" or depth < 0 or (is_end and not depth):
            source = code[start : token.start()]
            yield line, source, blocks > 0 or source.startswith(("\t", "  "))
            line += code.count("\n", start, token.end())
            blocks = max(blocks + (kind == "block") - (token[0] == "}"), 0)
            start, depth, is_declared = token.end(), 0, kind == "comma"
    if depth and re.search(_OPENING, code[start:]):
        raise FormatError("a bracket opens here and is never closed", line)


class _Program:
    """Follows the statements of some code, which has no comments."""

    def __init__(self, code: str) -> None:
        self._code, self._line, self._copied = code, 1, 0
        self._marks = len(re.sub(rf"(?:{_STRING}|[\w\s]+)++", "", code))
        self._known: dict[str, list[Any]] = {}

    def data(self) -> Any:
        """The file's one value. JSON Lines are one list."""
        values = []
        for line, source, _ in _statements(self._code):
            self._line = line
            if source.lstrip().startswith(("[", "{", "(")):
                values.append(self._parse(source.rstrip(", "), _BARE))
            elif source.strip():
                raise FormatError(f"unexpected {source[:40]!r} after the list", self._line)
        return values[0] if len(values) == 1 else values

    def variables(self) -> Values:
        """Each name that is assigned to, with its value at the program's end."""
        in_function = False
        for line, source, is_nested in _statements(self._code):
            if not is_nested:
                in_function = source.startswith(("def ", "async ", "class "))
            found = _ASSIGNMENT.fullmatch(source)
            start = found.start("value") if found else 0
            self._line = line + source.count("\n", 0, start)
            listed = [] if found else _listed(source)[:100]
            for name in {one[1] or one[2] for one in _CHANGE.finditer(source, start)} - {None}:
                self._known.setdefault(name, listed[:]).append(self._unknown(source))
            if found:
                self._assign(found, is_nested, in_function or bool(found["prefix"]))
        return self._known

    def _assign(self, statement: re.Match[str], is_nested: bool, is_local: bool) -> None:
        """Follow an assignment or an addition. A nested one may or may not be run."""
        name, sign, method, source = statement.group("name", "sign", "method", "value")
        old = self._known.get(name)
        code = self._unknown(statement[0])
        if method:
            source = f"list{source}" if method in ("extend", "update") else f"[{source[1:-1]}]"
        new = self._parse(source, _KEY)
        if old is not None and is_nested and (sign or method or (old and not is_local)):
            old.append(code)
        elif sign or method:
            self._known[name] = _extended([code] if old is None else old, new, code)
        elif not (old and is_nested):  # After `A = B`, two names share one list.
            self._known[name] = self._known.get(source.strip()) or _extended([], new, code)

    def _parse(self, source: str, bare: str) -> Any:
        """The value of an expression, in which names that match `bare` stand for themselves."""
        with suppress(ValueError):
            return _JSON.decode(source)
        if self._marks > MAX_MARKS:
            raise FormatError(f"only strict JSON may have over {MAX_MARKS:,} commas and brackets")

        def as_python(token: re.Match[str]) -> str:
            return repr(token[0]) if token["bare"] else token["string"] or "*" * (token[0] == "...")

        tokens = rf"(?P<string>{_STRING})|\.\.\.|{_NEUTRAL}|(?P<bare>{bare})"
        try:
            with warnings.catch_warnings(action="ignore"):  # of escapes that only JavaScript has
                tree = ast.parse(f"({re.sub(tokens, as_python, source)})", mode="eval")
        except SyntaxError as error:
            with suppress(ValueError):
                if len(self._code) <= MAX_JSON5:
                    return json5.loads(source, object_pairs_hook=Pairs)
            line = error.lineno or 1
            return [*_listed(source), self._unknown("".join(source.split("\n")[line - 1 :]), line)]
        return self._value(tree.body)

    def _value(self, node: ast.expr) -> Any:
        """Like `ast.literal_eval`, but sets keep their order, and lists may be made of others."""
        match node:
            case ast.Constant(value):
                return value
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [entry for item in items for entry in self._entries(item)]
            case ast.Dict(keys, values) if None not in keys:
                names = (str(self._value(key)) for key in keys if key)
                return Pairs(zip(names, map(self._value, values), strict=True))
            case ast.Name(name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Name(name) | ast.Attribute(attr=name) if name in self._known:
                self._copied += _size(self._known[name])
                if self._copied > MAX_COPIED:
                    raise FormatError(f"its lists copy over {MAX_COPIED:,} entries", self._line)
                return copy(self._known[name])
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return self._joined(node, [left, right])
            case ast.Starred(part):
                return self._joined(node, [part])
            case ast.Call(ast.Attribute(first, "concat" | "union"), rest, []):
                lists = [ast.List([r]) if isinstance(r, ast.Constant) else r for r in rest]
                return self._joined(node, [first, *lists])
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), [] | [_] as by, []):
                return text.split(str(self._value(by[0])) or None if by else None)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [] | [_] as parts, []) if (
                _is_copier(name)
            ):
                return self._joined(node, parts)
        source = ast.unparse(node)
        return [*_listed(source), self._unknown(source, node.lineno)]

    def _entries(self, item: ast.expr) -> list[Any]:
        """What one item of a list adds to it. Only a list that is written there stays nested."""
        value = self._value(item)
        return (
            value
            if type(value) is list and not isinstance(item, ast.List | ast.Tuple | ast.Set)
            else [value]
        )

    def _joined(self, node: ast.expr, parts: list[ast.expr]) -> list[Any]:
        whole: list[Any] = []
        for part in parts:
            whole = _extended(whole, self._value(part), self._unknown("+", node.lineno))
        return whole

    def _unknown(self, source: str, line: int = 1) -> Unknown:
        """Code on that line of the present statement, shortened for a message."""
        code = Unknown(" ".join(source[:200].split())[:60] or "(")
        code.line = self._line + line - 1
        return code


def _listed(source: str) -> list[Any]:
    """The strings of code that holds a list of them. They show that it has to do with words."""
    strings = re.findall(_STRING, source) if re.search(r"""[\[{]\s*+["']""", source) else []
    return [string.strip("\"'") for string in strings]


def _extended(old: list[Any], new: Any, code: Unknown) -> list[Any]:
    """A list or mapping with another of its kind added in place, or else with the code added."""
    if not old and isinstance(new, Pairs):
        return new
    old += new if type(new) is type(old) else [code]
    return old


def _size(value: Any) -> int:
    return 1 + sum(map(_size, value)) if isinstance(value, list | tuple) else 1
