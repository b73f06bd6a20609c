"""What the edits within a line share: the expression at hand, and the commonest hints."""

import ast
import copy
from typing import Any

from autograder.checks.explain.definition import Definition, parameters
from autograder.checks.explain.edits import Context, function_of, set_only_after, unused, variables

Change = tuple[int, str, ast.AST | str]
"""A rank, a hint with `{}` for the node's text, and what is to stand in the node's place."""

NUMPY, PANDAS = "__import__('numpy')", "__import__('pandas')"
_ALIKE = [{"int", "float"}, {"list", "tuple", "array", "series", "index", "set"}]
_ALIKE += [{"matrix", "array", "frame"}, {"series", "frame", "mask"}]
BRACKETS = "Look at where the brackets stand in `{}`: what is worked out first?"
OFF_BY_ONE = "Look at `{}`: is it off by one?"
EQUALS_NAN = "`{}` cannot find a missing value: NaN equals nothing, not even NaN."
AXIS = "Look at which axis `{}` works along."
BOUNDARY = "Look at the comparison in `{}`: what if the two sides are equal?"
VARIABLE = "Look at whether `{}` is the variable that you mean here."
GLOBAL = "`{}` comes from outside the function, so it is the same for every input."
FIXED = "`{}` is fixed here. Should it depend on the input?"
CAUSES = {
    BRACKETS: "A misplaced bracket",
    OFF_BY_ONE: "Off by one",
    EQUALS_NAN: "Comparing with NaN",
    AXIS: "Working along the wrong axis",
    BOUNDARY: "A comparison that is wrong for equal values",
    VARIABLE: "One variable for another",
    GLOBAL: "A global in place of an argument",
    FIXED: "A fixed value in place of an argument",
}
VALUE = "Look at whether `{}` is the value that you mean here."
POSITION = "Look at whether `{}` should be a position, or the item that stands there."
BY_VALUE = "`{}` goes by value. Look at what becomes of values that occur more than once."
TOO_MUCH = "Look at whether all of `{}` belongs here."


class Site:
    """One expression. A method named for a type of node, such as `_call`, gives its changes."""

    def __init__(self, definition: Definition, context: Context, node: Any) -> None:
        self._definition, self._context, self._node = definition, context, node
        self._parent = definition.parents[node]
        self._text, self._kind = definition.text(node), definition.kind(node)
        self._variables = variables(definition, node)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            later = set_only_after(definition, node)
            self._variables = {n: held for n, held in self._variables.items() if n not in later}
        self._unused = unused(definition, node)

    def _sequences(self) -> list[str]:
        function = function_of(self._definition, self._node)
        given = parameters(function) if function else []
        return [name for name in given if self._variables[name] not in ("int", "float", "bool")]

    def _of(self, kind: str) -> list[str]:
        return [name for name, held in self._variables.items() if held == kind]

    def _is_method(self, call: ast.Call) -> bool:
        owner = getattr(call.func, "value", None)
        return owner is not None and self._definition.kind(owner) != "module"

    def _subject(self, call: ast.Call) -> ast.expr | None:
        """The `x` of `x.sum()` and of `np.sum(x)`."""
        return (
            getattr(call.func, "value", None)
            if self._is_method(call)
            else next(iter(call.args), None)
        )

    def _behind(self, node: ast.expr) -> Any:
        """What a variable that is set only once was set to. Anything else is itself."""
        assignments = (n for n in ast.walk(self._definition.tree) if isinstance(n, ast.Assign))
        variable = ast.unparse(node)
        values = [n.value for n in assignments if ast.unparse(n.targets[0]) == variable]
        return values[0] if len(values) == 1 else node

    def _on(self, call: ast.Call, subject: ast.expr) -> ast.Call:
        """The same call, on another subject."""
        if self._is_method(call):
            return but(call, func=but(call.func, value=subject))
        return but(call, args=[subject, *call.args[1:]])


def are_alike(kind: str, other: str) -> bool:
    return kind == other or not (kind and other) or any({kind, other} <= set_ for set_ in _ALIKE)


def but(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def without(whole: ast.expr, part: ast.expr) -> str:
    """Code for the items of a whole, less one for each item of a part."""
    counts = (f"__import__('collections').Counter(list({ast.unparse(n)}))" for n in (whole, part))
    return f"list(({' - '.join(counts)}).elements())"
