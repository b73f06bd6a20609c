"""Keep libraries from loading, as a command starts, what no command uses."""

import atexit
import gc
import importlib
import os
import sys
from types import ModuleType
from typing import Any

_RARELY_CALLED = {
    # `import nbgrader` loads its web server for the sake of these, and setuptools for the last.
    **{
        f"nbgrader.server_extensions.{name}": ["load_jupyter_server_extension"]
        for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
    },
    "setuptools.archive_util": ["unpack_archive", "unpack_tarfile", "unpack_zipfile"],
}


def start_quickly() -> None:
    # jsonschema spends two seconds importing these, if it can, for formats that no notebook uses.
    for name in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
    # Searching the libraries for garbage, as they load and at the exit, takes most of a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads would spin on the core that is importing the workers' libraries.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if "nbgrader" not in sys.modules:
        for name in _RARELY_CALLED.keys() - sys.modules.keys():
            sys.modules[name] = _Deferred(name)


class _Deferred(ModuleType):
    """Stands for a module until nbgrader has taken its functions, which import it when called."""

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if attribute not in _RARELY_CALLED[self.__name__][:-1]:
            sys.modules.pop(self.__name__, None)
        if attribute not in _RARELY_CALLED[self.__name__]:
            return self._real(attribute)
        return lambda *args, **kwargs: self._real(attribute)(*args, **kwargs)

    def _real(self, attribute: str) -> Any:
        return getattr(importlib.import_module(self.__name__), attribute)
