"""Read nbgrader's configuration for a folder, and decide which course a command there is for.

This does not import nbgrader, so a folder that is no course is refused at once.
"""

import glob
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, JSONFileConfigLoader, PyFileConfigLoader

from autograder.files.errors import CannotRun
from autograder.files.layout import CONFIG_FILE, SETTINGS_FILE

_OURS, _JUPYTERS = Path(CONFIG_FILE).stem, "jupyter_config"
_STEPS = ("source", "release", "solution", "submitted", "autograded", "feedback")
EARLIER_SECTIONS = ("NbGrader", "Exchange")
_LOADERS = {".py": PyFileConfigLoader, ".json": JSONFileConfigLoader}


@dataclass
class Configuration:
    config: Config
    root: Path
    overruled: dict[str, str] = field(default_factory=dict)
    """CourseDirectory's settings that the user's own files give for another course, and the values
    that hold here. nbgrader itself must be told them."""


def read_configuration(folder: Path, *, shared: bool = True) -> Configuration:
    """Read the machine's, the user's and the folder's files, in nbgrader's order.

    A folder that is no course is refused. With `shared` off, only the folder's files are read.
    """
    folder = folder.resolve()
    _offer_plug_ins(folder)
    places = [Path(place) for place in reversed(jupyter_config_path())] if shared else []
    config, own = _merged([_JUPYTERS, _OURS], places), _merged([_OURS], [folder])
    shared_settings = dict(config.CourseDirectory)
    config.merge(own)
    found = Configuration(config, (folder / config.CourseDirectory.get("root", ".")).resolve())

    is_course = (
        (folder / SETTINGS_FILE).is_file()
        or Path(shared_settings.get("root", "")) == folder
        or _holds_homework(folder, config)
    )
    if not is_course and not (folder / CONFIG_FILE).is_file():
        if found.root != folder:
            raise CannotRun(f"This is not a course folder. Change to yours, such as {found.root}.")
        raise CannotRun(
            f"This is not a course folder: it has no {CONFIG_FILE} and no homework in source/. "
            "Change to one, or make one with: course init DIR"
        )
    if is_course and "root" not in own.CourseDirectory:
        found.root = folder
    if (folder / shared_settings.get("root", found.root)).resolve() != found.root:
        for key, value in _own_places(found.root, shared_settings).items():
            if key not in own.CourseDirectory:
                config.CourseDirectory[key] = found.overruled[key] = value
    return found


def find_course(folder: Path, *, shared: bool = True) -> Configuration:
    """The folder's configuration and, where its root is another folder, the root's over it."""
    found = read_configuration(folder, shared=shared)
    if found.root == (folder := folder.resolve()):
        return found
    setting = f"CourseDirectory.root in {CONFIG_FILE} is {found.root}"
    if not found.root.is_dir():
        raise CannotRun(f"{setting}, which is no folder on this machine. Correct or remove it.")
    if _holds_homework(folder, found.config):  # as in a copy of last year's course
        raise CannotRun(
            f"{setting}, but this folder has homework of its own. "
            "Change to that folder, or remove the setting to work on this one."
        )
    _offer_plug_ins(found.root)
    found.config.merge(_merged([_OURS], [found.root]))
    return found


def gradebook_url(root: Path) -> str:
    """nbgrader's own default does not escape the path, so a "?" or "%20" leads to another file."""
    from sqlalchemy import URL, make_url  # slow, and no refusal needs it

    file = root / "gradebook.db"
    if (stray := Path(make_url(f"sqlite:///{file}").database or file)) != file and stray.is_file():
        raise CannotRun(
            f"nbgrader misreads this folder's name, and has kept a gradebook in {stray}. "
            f"If that is this course's, move it to {file}. If not, move it away."
        )
    return URL.create("sqlite", database=str(file)).render_as_string()


def _own_places(root: Path, shared_settings: dict[str, str]) -> dict[str, str]:
    """nbgrader's defaults, for each setting that would lead to the other course's files."""
    places = {"root": str(root)}
    if "db_url" in shared_settings:
        places["db_url"] = gradebook_url(root)
    for step in _STEPS:
        if Path(shared_settings.get(key := f"{step}_directory", step)).is_absolute():
            places[key] = step
    return places


def _holds_homework(folder: Path, config: Config) -> bool:
    """Documentation has a source/ with notebooks too, so one must have nbgrader's cells."""
    settings = config.CourseDirectory
    source = settings.get("source_directory", "source")
    if not (folder / source).is_relative_to(folder):
        source = "source"
    structure = settings.get("directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}")
    homework = structure.format(
        nbgrader_step=glob.escape(source), student_id=".", assignment_id="*"
    )
    notebooks = (folder / file for file in glob.iglob(f"{homework}/*.ipynb", root_dir=folder))
    return any(file.is_file() and b'"nbgrader"' in file.read_bytes() for file in notebooks)


def _offer_plug_ins(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _merged(names: list[str], places: list[Path]) -> Config:
    config = Config()
    for name in names:
        for place in places:
            for loaded in _load(name, place):
                config.merge(_in_todays_names(loaded))
    return config


def _load(name: str, place: Path) -> Iterator[Config]:
    for suffix, loader in _LOADERS.items():
        if (file := place / f"{name}{suffix}").is_file():
            try:
                yield loader(str(file)).load_config()
            except Exception as error:
                if name == _OURS:  # Jupyter's own may need what only its server has.
                    raise CannotRun(f"{file} cannot be read: {error!r}") from error


def _in_todays_names(config: Config) -> Config:
    """nbgrader still follows these settings under the names that they once had."""
    earlier = {"course_id", "db_url", "ignore", "directory_structure", "course_directory"}
    for section in EARLIER_SECTIONS:
        for key in earlier.union(f"{step}_directory" for step in _STEPS):
            if section in config and key in config[section]:
                name = "root" if key == "course_directory" else key
                config.CourseDirectory[name] = config[section].pop(key)
    return config
