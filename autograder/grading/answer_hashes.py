"""A hash of all that a marker would have read for each cell, so a mark follows its answer."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import PurePosixPath

from autograder.checks.running.rebuild import Cell
from autograder.checks.running.source_code import statements
from autograder.files.hashing import bytes_digest
from autograder.files.notebooks import cell_key
from autograder.grading.handed_in.named_files import files_named_by
from autograder.grading.result import GradedNotebook

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_ONLY_SHOW = ("print", "display")


def answer_hashes(notebook: GradedNotebook, other_files: Mapping[str, bytes]) -> dict[str, str]:
    """By "notebook/grade_id", for each cell with points."""
    cells = [graded.cell for graded in notebook.cells]
    beside = {name: data for name, data in notebook.files.items() if isinstance(data, bytes)}
    all_work = [c for c in cells if not c.master or c.master.role == "answer" or _is_edited(c)]
    # A picture that the text links belongs to that text. Any other file may answer anything.
    linked = _linked(all_work, other_files)
    loose = [data for name, data in other_files.items() if name not in linked]
    pictures = beside | dict(other_files)

    def hash_of(read: list[Cell], code: list[str]) -> str:
        texts = [cell.source.strip() for cell in read if cell.source.strip()]
        texts += [json.dumps(cell.attachments, sort_keys=True) for cell in read if cell.attachments]
        ran = [*code, *(cell.source for cell in read if cell.kind == "code")]
        used = files_named_by(ran, beside) if beside else set()
        files = [*loose, *_linked(read, pictures).values(), *(beside[name] for name in used)]
        contents = sorted({bytes_digest(data) for data in files})
        return bytes_digest("\0".join([*texts, *code, *contents]).encode())

    hashes, of_all_work = {}, hash_of(all_work, [])
    for position, cell in enumerate(cells):
        if (slot := cell.master) and slot.points is not None:
            key = cell_key(notebook.master.name, slot.grade_id)
            hashes[key] = of_all_work
            if slot.role == "answer" and _is_edited(cell):
                read = [*_leading_up_to(cells, position), *with_followers(cells, position)]
                code = _code_beneath(read, cells[:position]) if slot.kind == "code" else []
                hashes[key] = hash_of(read, code)
    return hashes


def with_followers(cells: list[Cell], position: int) -> list[Cell]:
    """A cell, and the student's own cells that come straight after it."""
    return [cells[position], *takewhile(lambda c: c.master is None, cells[position + 1 :])]


def _leading_up_to(cells: list[Cell], position: int) -> list[Cell]:
    """What the student wrote between the question and its answer cell, or into the question."""
    own = list(takewhile(lambda cell: cell.master is None, reversed(cells[:position])))
    question = cells[: position - len(own)][-1:]
    edited = [c for c in question if c.master and c.master.role == "free" and _is_edited(c)]
    return edited + own[::-1]


def _is_edited(cell: Cell) -> bool:
    slot = cell.master
    return bool(slot and not slot.is_instructors and cell.source.strip() != slot.released.strip())


def _linked(cells: list[Cell], files: Mapping[str, bytes]) -> dict[str, bytes]:
    text = " ".join(cell.source for cell in cells).replace("%20", " ") if files else ""
    return {
        name: data
        for name, data in files.items()
        if name.lower().endswith(_PICTURES) and PurePosixPath(name).name in text
    }


def _code_beneath(read: list[Cell], earlier: list[Cell]) -> list[str]:
    """The student's earlier statements on which these cells depend, less comments and layout."""
    code = [
        (statement, is_theirs)
        for cell in earlier
        for source, is_theirs in _sources(cell)
        for statement in statements(source)
    ]
    changers = defaultdict(list)
    for number, (statement, _) in enumerate(code):
        for name in _changed_by(statement):
            changers[name].append(number)
    needed = _words(cell.source for cell in read if cell.kind == "code") | {"*"}
    texts: dict[int, str] = {}
    while needed:
        for number in changers.pop(needed.pop(), ()):
            if number not in texts:
                texts[number] = _as_text(code[number][0])
                needed |= _words([texts[number]])
    return [texts[number] for number in sorted(texts) if code[number][1]]


def _sources(cell: Cell) -> Iterator[tuple[str, bool]]:
    """The code that ran for a cell, and whether the student wrote it."""
    yield from ((prelude, True) for prelude in cell.preludes)
    if cell.kind == "code" and cell.runs:
        yield cell.source, not cell.master or _is_edited(cell)


def _changed_by(statement: ast.stmt) -> set[str]:
    """The names that a statement defines, assigns, or may change in place."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    names = set()
    changed: list[ast.AST] = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            changed.append(node)
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            changed += [] if getattr(call.func, "id", "") in _ONLY_SHOW else [call]
    return names | {n.id for node in changed for n in ast.walk(node) if isinstance(n, ast.Name)}


def _as_text(statement: ast.stmt) -> str:
    try:
        return ast.unparse(statement)
    except (RecursionError, ValueError):
        return ""


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"\w+", text)}
