"""The lists in JSON, JavaScript or Python text, parsed by `json`, `ast` or `json5`."""

import ast
import json
import keyword
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import json5

from deap_wordle.wordfiles.columns import FormatError

MAX_DEPTH = 20
MAX_MARKS = 1_000_000  # `ast` takes up to a kilobyte for each comma, colon or bracket.
MAX_JSON5 = 50_000  # `json5` is pure Python, and reads about so many characters a second.

_DOCSTRING = r"""(?s:"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z))"""
_STRING = rf"""{_DOCSTRING}|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_COMMENT = r"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)"
_FUNCTION = r"^(?:export |async )*+(?:def|function) .*+(?:\n(?![^ \t\n]).*+)*+"
# A value is a balanced pair of brackets. Data opens with one; code assigns one to a name.
_VALUE = rf"""[\[{{(](?:{_STRING}|[^][(){{}}"']++|""" * MAX_DEPTH + r")*+[]})]" * MAX_DEPTH
_OPENING = r"""\s*+(?:[\[{(]\s*+(?:["'\[\]{}(#/]|[A-Za-z$_]\w*+\s*+[,:])|\{\s*+[-\d]++\s*+:)"""
_CALL = r"\s*+(?:[\w. <>,]{0,40}+(?:\(|\[\]\w++)\s*+(?=[\[{]))?"  # as in new Set([...])
_DATA = rf"(?:\s|{_COMMENT})*+{_OPENING}"
_CODE = rf"(?m)^ *+(?:[\w$}}][\w .$<>\[\]*]*+(?::[^=\n]*+)?=|export default){_CALL}{_OPENING}"
_ASSIGNS = r"(?:\[\w*+\])?(?: ?:[^=\n]{0,99}+)?[ +]{0,99}+=|(?<=default)|\.(?:append|extend|push)"
_VALUES = rf"(?=[\[{{(])(?:{_VALUE}|.)(?:[\s,;+]*+(?={_OPENING})(?:{_VALUE}|.))*+"
_ASSIGNMENT = rf"(?m){_STRING}|{_FUNCTION}|(\w*+)(?:{_ASSIGNS}){_CALL}({_VALUES})|\w+"
_NOT_A_NAME = "|".join([r"[^\W\d]*+[-+.$\d][\w.$+-]*+", *filter(str.islower, keyword.kwlist)])
_ENTRY = rf"""(?:{_STRING})(?=\s*+(["'])?)|((?:{_NOT_A_NAME})(?!\w))|\w+"""
_JSON = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)
_CONSTANTS = {"true": True, "false": False, "null": None}


def literal_values(text: str) -> Iterator[tuple[str, Any]]:
    """Each value and its name; none in a plain file. A mapping is a tuple of pairs."""
    if not (is_data := re.match(_DATA, text)) and not re.search(_CODE, text[:4096]):
        return
    code = re.sub(f"({_STRING})|{_COMMENT}", lambda m: m[1] or "\n" * m[0].count("\n"), text)
    marks, has_strings = len(re.sub(rf"(?:{_STRING}|[\w\s]+)++", "", code)), False
    assigned = ((m[1], m.span(2)) for m in re.finditer(_ASSIGNMENT, code) if m[2])
    for name, span in [("", (0, len(code)))] if is_data else assigned:
        for value in re.compile(rf"({_VALUE})|([\[{{(])|[^\s,;+]+").finditer(code, *span):
            if not (source := value[1]):
                fault = "a bracket opens here and is never closed, or is nested too deeply"
                fault = fault if value[2] else f"unexpected {value[0][:40]!r} after the list"
                raise FormatError(fault, code.count("\n", 0, value.start()) + 1)
            has_strings = has_strings or re.search("[\"']", source) is not None
            if has_strings and not is_data and not re.search(r"""["':]|^[\W\d]*+$""", source):
                continue  # Beside quoted words, bare names are variables.
            try:
                yield name, _parse(source, marks, len(code))
            except SyntaxError as error:  # In a program, it matters only where words may be lost.
                if is_data or len(source) > 1000 or re.search("[\"'][A-Za-z]{5}[\"']", source):
                    seen = re.findall(r"\w+", (error.text or "")[: error.offset]) or [source[0]]
                    line = code.count("\n", 0, value.start()) + (error.lineno or 1)
                    raise FormatError(f"not a valid list after {seen[-1][:40]!r}", line) from None


def _parse(source: str, file_marks: int, file_length: int) -> Any:
    with suppress(ValueError):
        return _JSON.decode(source)
    if file_marks > MAX_MARKS:
        raise FormatError(f"only strict JSON may have over {MAX_MARKS:,} commas and brackets")
    # Quotes make Python of break and 007, and "?" stops it from joining strings that lack a comma.
    source = re.sub(_ENTRY, lambda m: repr(m[2]) if m[2] else m[0] + "?" * bool(m[1]), source)
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes that only JavaScript has
            return _value_of(ast.parse(source, mode="eval").body)
    except SyntaxError:
        with suppress(ValueError):
            if file_length <= MAX_JSON5:
                return json5.loads(source, object_pairs_hook=tuple)
        raise
    except (RecursionError, MemoryError):  # The second is how the parser's own stack overflows.
        raise FormatError("an expression is nested too deeply") from None


def _value_of(node: ast.expr) -> Any:
    """Like `ast.literal_eval`, but sets keep their order, and other code stays as its text."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return [_value_of(item) for item in node.elts]
    if isinstance(node, ast.Dict):
        keys = (getattr(key, "id", None) or str(key and _value_of(key)) for key in node.keys)
        return tuple(zip(keys, map(_value_of, node.values), strict=True))
    if isinstance(node, ast.Name):
        return _CONSTANTS.get(node.id, node.id)
    return node.value if isinstance(node, ast.Constant) else ast.unparse(node)
