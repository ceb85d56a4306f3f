"""Word files written as JSON, or as lists in JavaScript or Python."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from deap_wordle.game.words import is_word
from deap_wordle.wordfiles.columns import Cell, Column, FormatError, is_heading, show

_TOKEN = re.compile(
    r"""(?P<comment>(?:\#|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))
      | (?P<quoted>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)
      | (?P<bare>[\w.+-]+)
      | (?P<newline>\n)
      | \S""",
    re.VERBOSE,
)
_OPENING = r"""\s*+[\[{(](?:\s*+(?:["'\[\]{}(\#/]|[A-Za-z]\w*+\s*+[,:]))"""
_DATA = re.compile(r"(?:\s|(?:\#|//).*|/\*(?s:.*?)\*/)*+" + _OPENING)
_CODE = re.compile(r"(?m)^(?:\w[\w .:<>\[\]]*=|export default)" + _OPENING)
_CONSTANTS = {"null": "", "None": ""} | {
    name: f"<{name}>" for name in ("true", "false", "True", "False")
}


def is_literal(text: str) -> bool:
    """Whether the text opens with a bracketed value, or soon assigns one."""
    return bool(_DATA.match(text) or _CODE.search(text[:4096]))


def literal_columns(text: str) -> list[Column]:
    """One column for each named list, each field of a record, and a mapping's keys and values."""
    cells: list[Cell] = []
    columns: defaultdict[str, list[Cell]] = defaultdict(list)

    def gather(value: Any, name: str) -> None:
        if isinstance(value, int):
            columns[name].append(cells[value])
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, list):
                    for place, field in enumerate(item, 1):
                        gather(field, f"{name}[{place}]")
                elif isinstance(item, dict) and len(item) > 1:
                    gather_fields(item)
                else:
                    gather(item, name)
        else:
            gather_mapping(value, name)

    def gather_mapping(mapping: dict[str, Any], name: str) -> None:
        keys = [cells[int(key)] for key in mapping]
        items = list(mapping.values())
        scalars = {k: v for k, v in mapping.items() if isinstance(v, int)}
        named = {k: v for k, v in scalars.items() if is_heading(cells[int(k)].text)}
        if len(scalars) == len(items) and not any(is_word(cells[v].text) for v in named.values()):
            columns[name or "keys"].extend(keys)  # From word to count, or from day to word.
            gather(items, "values")
            return
        if len(keys) > 1 and not scalars:
            columns["keys"].extend(keys)
            shapes = {isinstance(v, dict) and tuple(cells[int(k)].text for k in v) for v in items}
            if len(shapes) == 1 and all(shapes) and any(is_word(key.text) for key in keys):
                for item in items:  # From word to a record about it.
                    gather_fields(item)
                return
        # A lone value beside a list, such as a title, only describes it.
        gather_fields({k: v for k, v in mapping.items() if k in named or k not in scalars})

    def gather_fields(record: dict[str, Any]) -> None:
        for key, item in record.items():
            gather(item, cells[int(key)].text)

    try:
        values = list(_values(text, cells))
        for name, value in values:
            # Several values with no name are JSON Lines: the items of one list.
            gather(value if name or len(values) == 1 else [value], name)
    except RecursionError:
        raise FormatError("brackets are nested too deeply") from None
    return [Column(name, [cell for cell in found if cell.text]) for name, found in columns.items()]


def _values(text: str, cells: list[Cell]) -> Iterator[tuple[str, Any]]:
    """Each outermost value and the name it is assigned to.

    The value is rewritten as strict JSON in which every scalar is an index into `cells`, which
    this fills. So `json` checks the structure, and each entry still knows its line.
    """
    is_code = not _DATA.match(text)
    parts: list[str] = []
    opened: list[int] = []
    line, start, name, previous = 1, 1, "", ""
    for match in _TOKEN.finditer(text):
        token, kind = match[0], match.lastgroup
        if kind in ("comment", "newline"):
            line += token.count("\n")
            continue
        if token in "[{(":
            start = start if opened else line
            opened.append(len(parts))
            parts.append("[")
        elif not opened:
            if not is_code and token not in ",;":
                raise FormatError(f"unexpected {show(token)} after the list", line)
            if kind == "bare" and previous != ":":
                name = token
        elif token in "]})":
            if parts[-1] == ",":
                parts.pop()
            parts.append("}" if parts[opened.pop()] == "{" else "]")
            if not opened:
                yield name, _parse(parts, cells)
                parts = []
        elif kind:
            parts.append(f" {len(cells)}")
            cells.append(Cell(line, len(cells), _scalar(token, line)))
        else:
            if token == ":":  # Only now is it known that the braces are not a Python set.
                parts[-1] = f'"{parts[-1].strip()}"' if parts[-1].strip().isdecimal() else ":"
                parts[opened[-1]] = "{"
            parts.append(token)
        previous = token
    if opened:
        raise FormatError("a bracket opens here and is never closed", start)


def _parse(parts: list[str], cells: list[Cell]) -> Any:
    source = "".join(parts)
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        before = re.findall(r"\d+", source[max(0, error.pos - 100) : error.pos])
        if not before:
            raise FormatError("not a valid list") from None
        cell = cells[int(before[-1])]
        raise FormatError(f"not a valid list after {show(cell.text)}", cell.line) from None


def _scalar(token: str, line: int) -> str:
    if token[0] not in "\"'":
        return _CONSTANTS.get(token, token)
    if len(token) < 2 or token[-1] != token[0]:
        raise FormatError(f"the quote in {show(token)} is never closed", line)
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), token[1:-1]).strip()
