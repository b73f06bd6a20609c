"""Read hints, and mistakes that are written as small changes of the solution.

hint: Find each column's range first.
pooled: X.max(axis=0) => X.max()
and: X.min(axis=0) => X.min()
    This is the range of all the numbers. Take one column at a time.
"""

import ast
import io
import re
import textwrap
import tokenize
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

_ENTRY = re.compile(r"(\w+): +(.*)")
_CHANGE = re.compile(r"(.+?) =>(?: +(.*))?")
_FORM = "Write `hint: text`, or `name: old => new` with the advice indented on the next line"


@dataclass
class Change:
    """A named mistake: the solution with each `old` replaced by its `new`."""

    name: str
    replacements: list[tuple[str, str]] = field(default_factory=list)
    advice: str = ""

    def apply(self, source: str) -> str:
        """Every `old` is sought in the source as it was, so two can change places."""
        spans = sorted((self._span(old, source), new) for old, new in self.replacements)
        if any(end > start for ((_, end), _), ((start, _), _) in pairwise(spans)):
            raise ValueError(f"two changes of the mistake {self.name} overlap. Make them one.")
        for (start, end), new in reversed(spans):
            source = source[:start] + new + source[end:]
        if fault := _syntax_fault(source):
            raise ValueError(
                f"the mistake {self.name} leaves no valid Python ({fault}). "
                "Mend what follows `=>`; to drop a statement, change it to `pass`."
            )
        return source

    def _span(self, old: str, source: str) -> tuple[int, int]:
        if len(places := _places(old, source)) != 1:
            remedy = "Quote more of the line" if places else "Quote it as it now stands"
            raise ValueError(
                f"the mistake {self.name} changes `{old}`, which the solution has "
                f"{len(places)} times. {remedy}."
            )
        return places[0].span()


def parse_feedback(text: str) -> tuple[list[str], list[Change]]:
    """The hints and the mistakes, each in their order."""
    hints: list[str] = []
    changes: list[Change] = []
    for head, rest in _entries(text):
        label, content = match.groups() if (match := _ENTRY.fullmatch(head)) else ("", "")
        if label == "hint":
            hints.append(f"{content} {rest}".strip())
            continue
        continues = bool(changes) and not changes[-1].advice
        if not (change := _CHANGE.fullmatch(content)) or (label == "and" and not continues):
            raise ValueError(f"cannot read {head!r}. {_FORM}.")
        if label != "and":
            changes.append(Change(label))
        changes[-1].replacements.append((change[1].strip(), change[2] or ""))
        changes[-1].advice = rest
    if silent := next((change.name for change in changes if not change.advice), None):
        raise ValueError(f"the mistake {silent} has no advice. Indent it on the next line.")
    return hints, changes


def _entries(text: str) -> list[tuple[str, str]]:
    """Each line at the margin, with the indented lines under it joined into one.

    A long change may go on in a line that starts with `=>`.
    """
    entries: list[list[str]] = []
    for line in filter(str.strip, textwrap.dedent(text).splitlines()):
        if line.lstrip().startswith("=> ") and entries and len(entries[-1]) == 1:
            entries[-1][0] += f" {line.strip()}"
        elif line[0].isspace() and entries:
            entries[-1].append(line.strip())
        else:
            entries.append([line.strip()])
    return [(head, " ".join(rest)) for head, *rest in entries]


def _places(old: str, source: str) -> list[re.Match[str]]:
    """Where whole words of code read like `old`, whatever their spacing."""
    words = re.findall(r"\w+|\S", old)
    pattern = r"\s*".join(rf"\b{w}\b" if re.match(r"\w", w) else re.escape(w) for w in words)
    return list(re.finditer(pattern, _code_only(source)))


def _code_only(source: str) -> str:
    """With spaces in place of comments and docstrings."""
    starts = [0, *accumulate(map(len, io.StringIO(source)), initial=0)]
    code = list(source)
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT or token.string.startswith(('"""', "'''")):
            first, last = (starts[line] + column for line, column in (token.start, token.end))
            code[first:last] = " " * (last - first)
    return "".join(code)


def _syntax_fault(source: str) -> str:
    without_magics = re.sub(r"(?m)^([ \t]*)[%!]\w.*$", r"\1pass", source)
    try:
        ast.parse(without_magics)
    except SyntaxError as error:
        return error.msg
    return ""
