"""The lists in a file of data, or those that a program's statements assign and add to."""

import re
from dataclasses import dataclass
from typing import Any

from deap_wordle.wordfiles.columns import FormatError, Unknown
from deap_wordle.wordfiles.forms import WordForm
from deap_wordle.wordfiles.literals import (
    STRING,
    Evaluator,
    NotUnderstoodError,
    joined,
    listed_strings,
    unknown,
)

MAX_DEPTH = 20
MAX_COPIED = 1_000_000  # entries, from one list into another

_COMMENT = r"(?:#|//).*|/\*(?s:.*?)(?:\*/|\Z)"
_FUNCTION = (
    r"^(?P<indent> *+)(?:export |async )*+(?:def|function) .*+(?:\n(?:(?P=indent)[ \t].*+|$))*+"
)
# A value is a balanced pair of brackets. Data opens with one; code assigns one to a name.
_VALUE = rf"""[\[{{(](?:{STRING}|[^][(){{}}"']++|""" * MAX_DEPTH + r")*+[]})]" * MAX_DEPTH
_FIRST_ITEM = r"""["'\[\]{}(#/*]|\.{3}|(?:[^\W\d]|\$)\w*+\s*+[,:]"""
_OPENING = rf"\s*+(?:[\[{{(]\s*+(?:{_FIRST_ITEM})|\{{\s*+[-\d]++\s*+:|\[\s*+\d++\s*+,)"
_CALL = r"\s*+(?:[\w. <>,]{0,40}+(?:\(|\[\]\w++)\s*+(?=[\[{]))?"  # as in new Set([...])
_DATA = rf"(?:\s|{_COMMENT})*+{_OPENING}"
_TARGET = r"(?m)^ *+(?:[\w$}][\w .$<>\[\]*]*+(?::[^=\n]*+)?=|export default)"
_CODE = rf"{_TARGET}(?:(?: *+[\w.()]++ *+[+|])*+{_CALL}{_OPENING}| *+(?>{STRING})\.split\()"

_ADDS = "append|push|add"
_EXTENDS = "extend|update|addAll"
_CHANGES = (
    r"remove\w*|pop|(?:un)?shift|splice|insert|discard|delete|clear|set|put|setdefault|\w+_update"
)
_METHOD = rf"\.(?P<method>{_ADDS}|{_EXTENDS}|{_CHANGES})(?=\()"
_NAME = r"(?P<name>\w++|(?<=[]}]))(?P<index>(?:\[[^][\n]{0,99}+\])*+)"
_EQUALS = r"(?: ?:[^=\n]{0,99}+)? {0,99}+(?P<sign>[-+|&^*]?)=(?![=>])"
_STATEMENT = (
    rf"(?m){STRING}|{_FUNCTION}|\b(?:del |(?:apply|assign|addAll)\((?=\w++,))(?P<changed>\w++)"
    rf"|{_NAME}(?:{_EQUALS}|(?<=default)(?= )|{_METHOD})|\w+"
)
# An expression goes on past a line's end where an operator stands on either side of it.
_EXPRESSION = rf"""\s*+(?:{STRING}|{_VALUE}|[+|\\]\s*+|\s++(?=[+|.?:])|[^][(){{}}"';,=\n])*+"""
_UNPACKS = re.compile(r"(?m)^ *+(?:\w++, *+)++\Z")  # as before B, in A, B = ...
_DEFINITION = re.compile(r"(?:async |function\b|class\b|lambda\b)")


@dataclass
class Variable:
    """A value that has a name, unless it is a data file's, and the code that leaves it in doubt."""

    name: str
    value: Any
    unknown: Unknown | None = None


def find_variables(text: str, form: WordForm) -> list[Variable]:
    """The values in JSON, JavaScript or Python text; none in a plain file."""
    if not (is_data := re.match(_DATA, text)) and not re.search(_CODE, text[:4096]):
        return []
    code = re.sub(f"({STRING})|{_COMMENT}", lambda m: m[1] or "\n" * m[0].count("\n"), text)
    try:
        program = _Program(code, form)
        return program.data() if is_data else program.variables()
    except (RecursionError, MemoryError):  # The second is how the parser's own stack overflows.
        raise FormatError("an expression is nested too deeply") from None


class _Program:
    def __init__(self, code: str, form: WordForm) -> None:
        self._code, self._form = code, form
        self._evaluator = Evaluator(code, self._look_up)
        self._known: dict[str, Variable] = {}  # after `A = B`, two names share one
        self._copied = self._place = 0
        self._line = 1

    def data(self) -> list[Variable]:
        """The file's one value. JSON Lines are one list."""
        values = []
        for found in re.finditer(
            rf"({_VALUE}(?:\s*+\+\s*+{_VALUE})*+)|([\[{{(])|[^\s,;]+", self._code
        ):
            self._move_to(found.start())
            if found[2]:
                raise self._unclosed()
            if not found[1]:
                raise FormatError(f"unexpected {found[0][:40]!r} after the list", self._line)
            try:
                values.append(self._evaluator.value(found[1], self._line))
            except SyntaxError as error:
                raise self._invalid(error, found[1]) from None
            except NotUnderstoodError as error:
                return [Variable("", listed_strings(found[1]), error.args[0])]
        return [Variable("", values[0] if len(values) == 1 else values)]

    def variables(self) -> list[Variable]:
        """Each name that is assigned to, with its value at the program's end."""
        statements, end = re.compile(_STATEMENT), 0
        while found := statements.search(self._code, end):
            end = found.end()
            if found["name"] is not None or found["changed"]:
                self._move_to(found.start())
                end = self._follow(found)
        return [Variable(name, one.value, one.unknown) for name, one in self._known.items()]

    def _follow(self, statement: re.Match[str]) -> int:
        """Apply one statement to the variables, and return the place to go on from."""
        name, method, start = (
            statement["changed"] or statement["name"],
            statement["method"],
            statement.end(),
        )
        found = re.compile(_VALUE if method else _EXPRESSION).match(self._code, start)
        source, end = (found[0], found.end()) if found else ("", start)
        if (
            self._code.startswith(("[", "{", "("), end)
            and not (method and found)
            and not statement["changed"]
        ):
            self._move_to(end)
            if not source.strip() or listed_strings(self._code[end : end + 99]):
                raise self._unclosed()
        old, doubt = self._known.get(name), unknown(statement[0] + source, self._line)
        before = self._code[max(statement.start() - 99, 0) : statement.start()]
        stands_alone = before.rstrip(" \t")[-1:] in "\n;:{})"
        if _DEFINITION.match(source.lstrip()):
            return start
        if statement["changed"] or (method and re.fullmatch(_CHANGES, method)):
            if old and (stands_alone or not re.fullmatch("pop|shift", method or "")):
                old.unknown = old.unknown or doubt
            return start
        if method:
            source = f"[{source[1:-1]}]" if re.fullmatch(_ADDS, method) else f"list{source}"
        new = self._evaluate(name, source, doubt)
        if _UNPACKS.search(before):
            new = Variable(name, new.value[:], doubt)
        if method or statement["sign"] or (old and statement["index"].strip("[]")):
            is_plain = old and statement["sign"] in (None, "+", "|") and not statement["index"]
            self._add(
                self._known.setdefault(name, Variable(name, [])), new, None if is_plain else doubt
            )
        elif not old or before[-1:] in "\n" or re.search(r"(?:^|\n)(?:const|let|var) $", before):
            self._known[name] = new
        elif new.value or stands_alone:  # under a condition, or else another of the same name
            self._known[name] = _either(old, new, doubt)
        return start if new.unknown else end

    def _evaluate(self, name: str, source: str, doubt: Unknown) -> Variable:
        if source.strip() in self._known:
            return self._known[source.strip()]
        if not re.search(r"[\[{(+|]", source):
            return Variable(name, [], doubt)
        opens = re.match(_CALL + _OPENING, source) or ".split(" in source
        self._evaluator.is_quoted |= bool(opens and re.search("[\"']", source))
        line = self._line + source.count("\n", 0, len(source) - len(source.lstrip()))
        try:
            value = self._evaluator.value(source.strip(), line)
            if isinstance(value, list | tuple):
                return Variable(name, value)
        except NotUnderstoodError as error:
            doubt = error.args[0]
        except SyntaxError as error:  # It matters only where words may be lost.
            is_literal = (
                re.fullmatch(rf"{_CALL}(?:{_VALUE})\)?\s*", source) and " for " not in source
            )
            strings = (string.strip("\"'") for string in re.findall(STRING, source))
            if is_literal and (len(source) > 1000 or any(map(self._form.is_word, strings))):
                self._line = line
                raise self._invalid(error, source.strip()) from None
        strings = (s.strip("\"'") for s in re.findall(STRING, source))
        return Variable(name, list(strings) if opens else listed_strings(source), doubt)

    def _add(self, old: Variable, new: Variable, doubt: Unknown | None) -> None:
        self._count(new.value)
        if isinstance(old.value, list) and isinstance(new.value, list):
            old.value += new.value  # in place, since a program may add its words one at a time
        elif (whole := joined(old.value, new.value)) is not None:
            self._count(old.value)
            old.value = whole
        else:
            doubt = doubt or unknown(old.name, self._line)
        old.unknown = old.unknown or new.unknown or doubt

    def _look_up(self, name: str) -> Any:
        if (variable := self._known.get(name)) is None or (variable.unknown and not variable.value):
            return None
        if variable.unknown:
            raise NotUnderstoodError(variable.unknown)
        self._count(variable.value)
        return variable.value[:]

    def _count(self, value: Any) -> None:
        self._copied += _size(value)
        if self._copied > MAX_COPIED:
            raise FormatError(f"its lists copy over {MAX_COPIED:,} entries from others", self._line)

    def _move_to(self, place: int) -> None:
        self._line += self._code.count("\n", self._place, place) - self._code.count(
            "\n", place, self._place
        )
        self._place = place

    def _unclosed(self) -> FormatError:
        fault = "a bracket opens here and is never closed, or is nested too deeply"
        return FormatError(fault, self._line)

    def _invalid(self, error: SyntaxError, source: str) -> FormatError:
        seen = re.findall(r"\w+", (error.text or "")[: error.offset]) or [source[0]]
        line = self._line + (error.lineno or 1) - 1
        return FormatError(f"not a valid list after {seen[-1][:40]!r}", line)


def _either(old: Variable, new: Variable, doubt: Unknown) -> Variable:
    """A variable after an assignment that may not be run. It is sure only if no word is lost."""
    if new.value[: len(old.value)] == old.value and not (old.value and old.unknown):
        return new
    return Variable(old.name, old.value, old.unknown or doubt)


def _size(value: Any) -> int:
    return 1 + sum(map(_size, value)) if isinstance(value, list | tuple) else 1
