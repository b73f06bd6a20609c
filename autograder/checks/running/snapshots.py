"""Remember a running notebook's names, to try an answer as it stood at some cell."""

from typing import Any

LIVE = ""
"""The label of the names that the cells are working on."""


class Snapshots:
    """The objects are not copied, so a later cell can still change them."""

    def __init__(self, shell: Any) -> None:
        self.answers: list[str] = []
        self._namespace, self._run_code = shell.user_ns, shell.run_code
        shell.run_code = self._run_statement
        self._taken: dict[str, dict[str, Any]] = {}
        self._restored = LIVE
        self._functions: dict[str, Any] = {}

    async def _run_statement(self, *args: Any, **kwargs: Any) -> Any:
        """Note the functions, so that a later `cost = cost(X, centers)` unwrites no answer."""
        has_failed, names = await self._run_code(*args, **kwargs), self._namespace
        self._functions |= {n: names[n] for n in self.answers if callable(names.get(n))}
        return has_failed

    def take(self, label: str) -> None:
        self.restore(LIVE)
        self._taken[label] = self._namespace | self._functions

    def restore(self, label: str) -> None:
        namespace = self._namespace
        if label == self._restored:
            return
        if self._restored == LIVE:
            self._taken[LIVE] = dict(namespace)
        # It is never empty meanwhile, as a thread of the notebook's may be reading it.
        for name in namespace.keys() - self._taken[label].keys():
            del namespace[name]
        namespace.update(self._taken[label])
        self._restored = label
        if label == LIVE:
            del self._taken[LIVE]
