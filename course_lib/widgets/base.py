"""What every lesson widget shares: its scripts and styles, and a still for when it cannot run."""

import re
from importlib.resources import files
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import publish_display_data
from markupsafe import Markup

from autograder.checks.verdict import templates

_LOCAL_IMPORT = re.compile(r'^import [^;]+ from "\./([\w.]+)";\n', re.MULTILINE)


def script(name: str) -> str:
    """A module of static/ with those it imports, as the one text that anywidget takes.

    The modules end up sharing a scope, so their top-level names must differ.
    """
    return "\n".join(_LOCAL_IMPORT.sub("", _read(part)) for part in _with_imports(name))


def stylesheet(name: str) -> str:
    return _read("shared.css") + _read(name)


def _with_imports(name: str) -> list[str]:
    direct = _LOCAL_IMPORT.findall(_read(name))
    return list(dict.fromkeys([*(part for each in direct for part in _with_imports(each)), name]))


def _read(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


class LessonWidget(anywidget.AnyWidget):
    """Shows as HTML that holds its still, script and state, and so runs in a reopened notebook.

    As a Jupyter widget it would show an error there, since its state went with the kernel.
    """

    still_class = traitlets.Unicode().tag(sync=True)

    def __init__(self, **state: Any) -> None:
        super().__init__(still_class=f"geo-still-{uuid4().hex}", **state)

    def still(self) -> str:
        """HTML that stands in for the widget, and needs no script."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        page = templates(__package__).get_template("widget.html")
        still, host = Markup(self.still()), Markup(_read("host.js"))
        html = page.render(still=still, host=host, state=self.get_state())
        publish_display_data({"text/html": html, "text/plain": f"<{type(self).__name__}>"})
        data, metadata = _KernelLink(self)._repr_mimebundle_() or ({}, {})
        publish_display_data(data | {"text/plain": ""}, metadata)


class _KernelLink(anywidget.AnyWidget):
    """Carries changes between a widget in the page and its Python object. It is never seen."""

    _esm = _read("kernel_link.js")

    still_class = traitlets.Unicode().tag(sync=True)
    changes: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, widget: LessonWidget) -> None:
        super().__init__(still_class=widget.still_class)

        def to_the_page(change: Any) -> None:
            self.changes = self.changes | widget.get_state(change["name"])

        widget.observe(to_the_page, names=list(widget.keys))
        self.observe(lambda change: widget.set_state(change["new"]), names="changes")
