"""The `course` command. Each subcommand imports its work late, so that --help is instant."""

import sys
from typing import Annotated

import typer

from autograder.cli import (
    adjust,
    demo,
    export,
    grade,
    grades,
    gradescope,
    init,
    kit,
    lab,
    mark,
    new,
    new_term,
    release,
    settle,
    site,
    slides,
    status,
    upgrade,
    verify,
)
from autograder.cli.quick_start import start_quickly

app = typer.Typer(
    help="The Geometry of Data: open the lessons, release homework, grade a class.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

app.command()(demo.demo)
app.command()(init.init)
app.command(context_settings=_PASSED_ON)(lab.lab)
app.command()(site.site)
app.command()(new.new)
app.command()(slides.slides)
app.command()(verify.verify)
app.command()(release.release)
app.command()(kit.kit)
app.command()(grade.grade)
app.command()(mark.mark)
app.command()(settle.settle)
app.command(context_settings={"ignore_unknown_options": True})(adjust.adjust)  # -1 is no option.
app.command()(export.export)
app.command()(grades.grades)
app.command()(gradescope.gradescope)
app.command()(status.status)
app.command()(new_term.new_term)
app.command()(upgrade.upgrade)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"geometry-of-data {version('geometry-of-data')}")
        raise typer.Exit


@app.callback()
def _before_any(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    # A name or an arrow that the terminal's encoding lacks must not end the command.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if context.invoked_subcommand != "lab":
        start_quickly()
