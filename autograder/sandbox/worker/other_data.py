"""Have a shell run a notebook's cells on other data."""

from typing import Any

from autograder.checks import codec
from autograder.checks.kinds.data import swap


class OtherData:
    """It acts after each statement, since one cell may both load the data and use them."""

    def __init__(self, shell: Any, swaps: list[Any]) -> None:
        self._shell, self._run_code = shell, shell.run_code
        self._swaps = [(name, codec.decode(old), codec.decode(new)) for name, old, new in swaps]
        self.goes_on = False
        """Whether to go on after an error, such as of an `assert` about the usual data."""
        shell.run_code = self._run_statement

    async def _run_statement(self, *args: Any, **kwargs: Any) -> bool:
        has_failed = await self._run_code(*args, **kwargs)
        swap(self._shell.user_ns, self._swaps)
        return has_failed and not self.goes_on
