"""ipykernel's kernel and shell, with no sockets: their messages go straight into a cell's record.

They are made before the fork. What a fork cannot carry, threads and the event loop, comes after.
"""

import gc
import linecache
import logging
import os
import re
import subprocess
import sys
import traceback
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ipykernel import zmqshell
from ipykernel.ipkernel import IPythonKernel
from IPython.core.events import EventManager
from jupyter_client.session import Session
from traitlets.config import Config

from autograder.checks.missing_resources import what_is_lacking
from autograder.sandbox.worker.cell_outputs import MAX_PRINTED, CellRecord, Recorder
from autograder.sandbox.worker.figures import FigureFormatter
from autograder.sandbox.worker.refusals import Refusals
from autograder.sandbox.worker.reported_failures import is_failed_suite
from autograder.sandbox.worker.streams import Streams

_MAY_BE_MAGIC = re.compile(r"[%!?]|(^|\f)\s*[,;/]")


class _Messages(Session):
    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> None:
        if isinstance(msg_or_type, dict):
            msg_or_type, content = msg_or_type["msg_type"], msg_or_type["content"]
        shell = GradingShell.instance()
        if shell.streams:
            shell.streams.read_pipes()
        shell.recorder.record.receive(msg_or_type, content)


class _Kernel(IPythonKernel):
    shell_channel_thread = SimpleNamespace(parent_thread=None)
    """Nobody will interrupt a cell."""
    debugger_class = None  # type: ignore[assignment]

    def __init__(self, **traits: Any) -> None:
        # The debugger is slow to import, and nobody could attach to it.
        sys.modules["ipykernel.debugger"] = SimpleNamespace(_is_debugpy_available=False)  # type: ignore[assignment]
        super().__init__(**traits)
        del sys.modules["ipykernel.debugger"]


def _draws_for_a_window(hook: Any) -> bool:
    """After each cell pyplot would draw every figure once more, where nobody sees it."""
    return getattr(hook, "__name__", "") == "_draw_all_if_interactive"


class _Events(EventManager):
    def register(self, event: str, function: Any) -> None:
        if not _draws_for_a_window(function):
            super().register(event, function)

    def unregister(self, event: str, function: Any) -> None:
        if not _draws_for_a_window(function):
            super().unregister(event, function)


class GradingShell(zmqshell.ZMQInteractiveShell):
    recorder = Recorder()
    refusals = Refusals()
    streams: Streams | None = None
    ignored_stderr = ""
    _filename: str | None = None
    _released: str | None = None
    _with_hidden_tests: frozenset[str] = frozenset()
    _store: Any

    @classmethod
    def create(cls) -> "GradingShell":
        if cls.initialized():
            return cls.instance()
        cls.__name__ = "ZMQInteractiveShell"  # By this name, code tells that it is in a notebook.
        _Kernel.instance(
            config=Config({"HistoryManager": {"hist_file": ":memory:"}}),
            session=_Messages(),
            shell_class=cls,
            log=logging.Logger("kernel"),
        )
        shell = cls.instance()
        shell.run_line_magic("load_ext", "storemagic")
        for installer in ("pip", "conda", "mamba", "uv"):
            shell.register_magic_function(_skip_install, "line", installer)
        vars(zmqshell)["system"] = _run_without_a_terminal
        shell._store = shell.db  # For %store and %cd. It makes its folder, so before confining.
        return shell

    def start_here(self) -> None:
        """Become the kernel of a notebook in the current folder."""
        sys.argv = ["ipykernel_launcher.py", "-f", "kernel.json"]
        # The current folder comes after the standard library, and before what is installed.
        installed = (n for n, folder in enumerate(sys.path) if folder.endswith("-packages"))
        sys.path.insert(next(installed, 0), "")
        self.starting_dir, self.home_dir = os.getcwd(), str(Path.home())
        self.user_ns["_dh"][:] = [Path.cwd()]
        self._store.root = Path.home() / ".ipython" / "db"
        request = self.kernel.session.msg("execute_request")  # An Output widget captures by its id.
        self.kernel.set_parent([], request)
        self.set_parent(request)
        self.streams = Streams(self.recorder)
        gc.callbacks.append(self.recorder.on_collection)

    async def run_and_record(
        self, source: str, room: int, instructors: bool, typed: str | None, released: str | None
    ) -> CellRecord:
        """`typed` is the cell for the history: None for lines that are no cell of the notebook.

        Of a cell with hidden tests, the history gets `released` in its place.
        """
        assert self.streams and self.history_manager
        self.streams.flush()
        record = self.recorder.record = CellRecord(room, self.ignored_stderr)
        self.recorder.in_instructors_cell, self._filename = instructors, None
        self.last_execution_result, self._released = None, released
        if instructors:
            self.recorder.authors.add_instructors_text(typed or source)
        if typed not in (None, source):
            self.history_manager.store_inputs(self.execution_count, typed)
            self.execution_count += 1
        self.refusals.forget()
        reply = await self.kernel.do_execute(source, silent=typed != source)
        self.streams.flush()
        self.recorder.in_instructors_cell = False

        result = self.last_execution_result
        if reply["status"] == "error":  # A cell can hide its error, but not from the reply.
            error = result and (result.error_before_exec or result.error_in_exec)
            unknown = {"name": reply["ename"], "text": reply["evalue"][:2000]}
            record.error = self._describe(error) if error else unknown
        self._add_refusal(record)
        record.ends_in_a_failed_suite = bool(result and is_failed_suite(result.result))
        if instructors and record.error and source.lstrip().startswith("%%"):
            record.error["line"] = None  # Line 1 stands for the whole cell, hidden tests and all.
        return record

    def should_run_async(self, raw_cell: str, **given: Any) -> bool:
        """Finding out takes a compilation, and is asked twice for each cell."""
        code = given.get("transformed_cell") or raw_cell
        return ("await" in code or "async" in code) and super().should_run_async(raw_cell, **given)

    def init_magics(self) -> None:
        super().init_magics()
        # The kernel and the shell would each tokenize every cell, to look for magics.
        manager: Any = self.input_transformer_manager
        transform, usual = manager.do_token_transforms, list(manager.token_transformers)

        def transform_if_needed(lines: list[str]) -> list[str]:
            is_plain = not any(map(_MAY_BE_MAGIC.search, lines))
            return lines if is_plain and manager.token_transformers == usual else transform(lines)

        manager.do_token_transforms = transform_if_needed

    def _add_refusal(self, record: CellRecord) -> None:
        if not (refusal := self.refusals.first(record.last_words)):
            return
        line = refusal.lines.get(self._filename or "")
        if record.error and record.error.get("line") == line:
            record.error["lacks"] = record.error.get("lacks") or refusal.lacks
        else:
            record.refusal = {"name": "", "text": "", "line": line, "lacks": refusal.lacks}

    def init_display_formatter(self) -> None:
        self.display_formatter = FigureFormatter(parent=self)
        self.configurables.append(self.display_formatter)

    def init_history(self) -> None:
        super().init_history()
        history: Any = self.history_manager
        store_inputs = history.store_inputs

        def store_as_released(number: int, source: str, source_raw: str | None = None) -> None:
            if self._released is None:
                store_inputs(number, source, source_raw)
            else:
                store_inputs(number, self._released)

        history.store_inputs = store_as_released

    def init_events(self) -> None:
        super().init_events()
        self.events.__class__ = _Events

    async def run_ast_nodes(self, nodelist: Any, cell_name: str, *args: Any, **kwargs: Any) -> Any:
        self._filename = self._filename or cell_name
        if self._released is not None:
            self._with_hidden_tests |= {cell_name}
        self.recorder.authors.add_cell(cell_name, self.recorder.in_instructors_cell)
        return await super().run_ast_nodes(nodelist, cell_name, *args, **kwargs)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        try:
            error = self._get_exc_info(exc_tuple)[1]
        except ValueError:
            print("No traceback available to show.", file=sys.stderr)
        else:
            self.recorder.record.add_error(self._describe(error))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, exception: BaseException, *_: Any, **__: Any) -> Any:
        return {"ename": type(exception).__name__, "evalue": "", "traceback": []}

    def _describe(self, error: BaseException) -> dict[str, Any]:
        """A short traceback: IPython's own takes longer to format than most notebooks to run."""
        steps = [
            (frame.f_code, line)
            for frame, line in traceback.walk_tb(getattr(error, "__traceback__", None))
            if frame.f_globals is self.user_global_ns
        ]
        # A later cell can call a function that a hidden test defined.
        hidden = self._with_hidden_tests - {self._filename}
        steps = [(code, line) for code, line in steps if code.co_filename not in hidden]
        trace = [
            f"in {'this cell' if code.co_name == '<module>' else code.co_name}, line {line}: "
            + linecache.getline(code.co_filename, line or 0).strip()[:200]
            for code, line in (steps if len(steps) <= 6 else steps[:3] + steps[-3:])
        ]
        own_lines = [line for code, line in steps if code.co_filename == self._filename]
        return {
            "name": type(error).__name__,
            "text": "\n".join([*trace, "".join(traceback.format_exception_only(error))[:2000]]),
            "line": own_lines[0] if own_lines else None,
            "lacks": what_is_lacking(error),
        }

    def _tee(self, channel: str) -> Any:
        """IPython would keep a copy of all that is printed, without limit."""
        return nullcontext()

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this; there is no window to keep alive."""

    def ask_exit(self) -> None:
        """`exit()` must not end the grading of later cells."""


def _run_without_a_terminal(command: str) -> int:
    """`!command`. The sandbox has no terminals, so this joins the streams and ends lines as one."""
    with subprocess.Popen(
        command,
        shell=True,
        executable=os.environ.get("SHELL"),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        assert process.stdout is not None
        while text := process.stdout.read(MAX_PRINTED):
            print(text.replace("\n", "\r\n"), end="")
    return process.returncode


def _skip_install(line: str) -> None:
    print("Nothing is installed during grading.")
