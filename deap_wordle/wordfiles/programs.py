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
_DATA_PART = rf"({_VALUE}(?:\s*+\+\s*+{_VALUE})*+)|([\[{{(])|[^\s,;]+"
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
_BLOCK = r"^ *+(?:if|elif|else|for|while|with|try|except|finally)\b[^\n:;{?]*+:"
_CHANGE = r"(?P<change>del |(?:apply|assign|addAll)\((?=\w++,))"  # before the name
_STATEMENT = (
    rf"(?m){STRING}|{_FUNCTION}|{_BLOCK}"
    rf"|{_CHANGE}?{_NAME}(?(change)|(?:{_EQUALS}|(?<=default)(?= )|{_METHOD}))|\w+"
)
_ADDITION = re.compile(rf"\b(\w++)(?:\.(?:{_ADDS}|{_EXTENDS})\(| *+[+|]=)(\s*+.*)")
# An expression goes on past a line's end where an operator stands on either side of it.
_EXPRESSION = rf"""\s*+(?:{STRING}|{_VALUE}|[+|\\]\s*+|\s++(?=[+|.?:])|[^][(){{}}"';,=\n])*+"""
_UNPACKS = re.compile(r"(?m)^ *+(?:\w++, *+)++\Z")  # as before B, in A, B = ...
_DEFINITION = re.compile(r"\s*+(?:async |function\b|class\b|lambda\b)")


@dataclass
class Variable:
    """A value that has a name, unless it is a data file's, and the code that leaves it in doubt."""

    name: str
    value: Any
    unknown: Unknown | None = None

    def doubt(self, code: Unknown | None) -> None:
        """Note code that may change the value. The first such is the one to report."""
        self.unknown = self.unknown or code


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
        for found in re.finditer(_DATA_PART, self._code):
            self._move_to(found.start())
            if found[2]:
                raise self._unclosed()
            if not found[1]:
                raise FormatError(f"unexpected {found[0][:40]!r} after the list", self._line)
            try:
                values.append(self._evaluator.value(found[1], self._line))
            except SyntaxError as error:
                raise _invalid(error, found[1], self._line) from None
            except NotUnderstoodError as error:
                return [Variable("", listed_strings(found[1]), error.args[0])]
        return [Variable("", values[0] if len(values) == 1 else values)]

    def variables(self) -> list[Variable]:
        """Each name that is assigned to, with its value at the program's end."""
        statements, end = re.compile(_STATEMENT), 0
        while found := statements.search(self._code, end):
            end = found.end()
            if found["indent"] is not None:
                self._pass_function(found)
            elif found["name"] is not None:
                end = self._follow(found)
        return [Variable(name, one.value, one.unknown) for name, one in self._known.items()]

    def _pass_function(self, function: re.Match[str]) -> None:
        """It may or may not be called, so a list that it adds words to is in doubt."""
        for found in _ADDITION.finditer(self._code, *function.span()):
            sources = re.findall(r"\w+|[\"']", found[2])
            if found[1] in self._known and any(s in self._known or s in "\"'" for s in sources):
                self._move_to(found.start())
                self._known[found[1]].doubt(unknown(found[0], self._line))

    def _follow(self, statement: re.Match[str]) -> int:
        """Apply one statement to the variables, and return the place to go on from."""
        name, method, sign, start = *statement.group("name", "method", "sign"), statement.end()
        source = self._source_after(statement)
        old, doubt = self._known.get(name), unknown(statement[0] + source, self._line)
        before = self._code[max(statement.start() - 99, 0) : statement.start()]
        stands_alone = before.rstrip(" \t")[-1:] in "\n;:{})"
        if statement["change"] or re.fullmatch(_CHANGES, method or ""):
            if old and (stands_alone or method not in ("pop", "shift")):  # else it draws an answer
                old.doubt(doubt)
            return start
        if _DEFINITION.match(source):
            return start
        end = start + len(source)
        if method:
            source = f"[{source[1:-1]}]" if re.fullmatch(_ADDS, method) else f"list{source}"
        new = self._evaluate(name, source, doubt)
        if _UNPACKS.search(before):
            new = Variable(name, new.value[:], doubt)
        if method or sign or (old and statement["index"].strip("[]")):
            self._add(self._known.setdefault(name, Variable(name, [])), new)
            if not old or sign not in (None, "+", "|") or statement["index"]:
                self._known[name].doubt(doubt)
        elif not old or re.search(r"(?m)^(?:(?:const|let|var) )?\Z", before):
            self._known[name] = new
        elif new.value or stands_alone:  # under a condition; else it is another of the same name
            self._known[name] = _either(old, new, doubt)
        return start if new.unknown else end

    def _source_after(self, statement: re.Match[str]) -> str:
        """A method's arguments, or the right side of an assignment."""
        self._move_to(statement.start())
        pattern = f"(?:{_VALUE})?" if statement["method"] else _EXPRESSION
        found = next(re.compile(pattern).finditer(self._code, statement.end()))
        rest = self._code[found.end() : found.end() + 99]
        if rest.startswith(("[", "{", "(")) and listed_strings(rest):
            self._move_to(found.end())
            raise self._unclosed()
        return found[0]

    def _evaluate(self, name: str, source: str, doubt: Unknown) -> Variable:
        if source.strip() in self._known:
            return self._known[source.strip()]
        if not re.search(r"[\[{(+|]", source):
            return Variable(name, [], doubt)
        opens = re.match(_CALL + _OPENING, source) or ".split(" in source
        self._evaluator.is_quoted |= bool(opens and re.search("[\"']", source))
        strings = [string.strip("\"'") for string in re.findall(STRING, source)]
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
            if is_literal and (len(source) > 1000 or any(map(self._form.is_word, strings))):
                raise _invalid(error, source.strip(), line) from None
        return Variable(name, strings if opens else listed_strings(source), doubt)

    def _add(self, old: Variable, new: Variable) -> None:
        self._count(new.value)
        old.doubt(new.unknown)
        if isinstance(old.value, list) and isinstance(new.value, list):
            old.value += new.value  # in place, since a program may add its words one at a time
        elif (whole := joined(old.value, new.value)) is not None:
            self._count(old.value)
            old.value = whole
        else:
            old.doubt(unknown(old.name, self._line))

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
        self._line += self._code.count("\n", self._place, place)
        self._place = place

    def _unclosed(self) -> FormatError:
        fault = "a bracket opens here and is never closed, or is nested too deeply"
        return FormatError(fault, self._line)


def _invalid(error: SyntaxError, source: str, line: int) -> FormatError:
    seen = re.findall(r"\w+", (error.text or "")[: error.offset]) or [source[0]]
    return FormatError(f"not a valid list after {seen[-1][:40]!r}", line + (error.lineno or 1) - 1)


def _either(old: Variable, new: Variable, doubt: Unknown) -> Variable:
    """A variable after an assignment that may not be run. It is sure only if no word is lost."""
    if new.value[: len(old.value)] == old.value and not (old.value and old.unknown):
        return new
    return Variable(old.name, old.value, old.unknown or doubt)


def _size(value: Any) -> int:
    return 1 + sum(map(_size, value)) if isinstance(value, list | tuple) else 1
