"""Run the lessons, hand them to Sphinx, and publish the result only when it is whole."""

import json
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from autograder.files.errors import CannotRun
from autograder.files.hashing import digest, file_digest
from autograder.files.layout import our_packages
from autograder.files.litter import files_in
from autograder.files.writing import write_whole
from autograder.files.zips import UNREADABLE_ZIP, zipped
from autograder.publish.lessons.keeping import KEPT, installation
from autograder.publish.lessons.reading import find_lessons
from autograder.publish.lessons.running import Progress, run_lessons
from autograder.publish.pages.extra import MATHJAX, require_extra
from autograder.publish.pages.links import LostLink, mend_links, read_pages
from autograder.publish.pages.placing import publish, require_folder
from autograder.publish.site.download import download
from autograder.publish.site.search import write_index
from autograder.publish.site.sources import DOWNLOAD, write_sources
from autograder.publish.syllabus import course_title
from autograder.store.course import Course

# The line numbers that Sphinx gives in a notebook mean nothing to its author.
_WARNING = re.compile(r"^(.+?)[:\d]*: (?:WARNING|ERROR): (.+?)(?: \[\S+\])?$", re.MULTILINE)
_SPHINX_PROJECT = Path(__file__).parent / "project"


@dataclass(frozen=True)
class Site:
    lost_links: list[LostLink]
    warnings: list[str]
    """Sphinx's, each beginning with the path of its page's source."""


def build_site(
    course: Course,
    folder: Path,
    progress: Progress,
    *,
    with_homework: bool = False,
    fresh: bool = False,
) -> Site:
    require_extra("sphinx", "myst_nb", "furo", MATHJAX)
    require_folder(folder, "site")
    lessons = find_lessons(course.root)
    runs = run_lessons(course.root, lessons, progress, fresh=fresh)
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        sources, built = scratch / "sources", scratch / "html"
        write_whole(built / DOWNLOAD, download(course, lessons, runs, with_homework))
        write_sources(sources, course.root, lessons, [run.notebook for run in runs])
        site = _pages(sources, built, course_title(course.root), course.root / KEPT / "site.zip")
        for lesson in lessons:
            write_whole(built / lesson.path, json.dumps(lesson.notebook, indent=1))
        publish(built, folder, "site")
    return site


def _pages(sources: Path, built: Path, title: str, kept: Path) -> Site:
    """The last build's pages, if they came from the same sources and code, or else new ones."""
    key = digest(title, installation(*our_packages()), _contents(sources))
    with suppress(*UNREADABLE_ZIP, KeyError), ZipFile(kept) as archive:
        found = json.loads(archive.read(key))
        archive.extractall(built, [name for name in archive.namelist() if name != key])
        return Site([LostLink(**link) for link in found["lost_links"]], found["warnings"])
    warnings = _run_sphinx(sources, built, title)
    pages = read_pages(built)
    site = Site(mend_links(built, pages), warnings)
    write_index(built, pages)
    files = {path: (built / path).read_bytes() for path in _contents(built) if path != DOWNLOAD}
    with suppress(OSError):
        write_whole(kept, zipped([(key, json.dumps(asdict(site))), *files.items()]))
    return site


def _contents(folder: Path) -> dict[str, str]:
    return {f.relative_to(folder).as_posix(): file_digest(f) for f in sorted(files_in(folder))}


def _run_sphinx(sources: Path, built: Path, title: str) -> list[str]:
    """In a process of its own, since it imports all of course_lib and changes docutils for good."""
    options = ["--quiet", "--no-color", "--conf-dir", _SPHINX_PROJECT, "--doctree-dir", "doctrees"]
    options += [f"-Dproject={title}", f"-Dhtml_title={title}", f"-Adownload={DOWNLOAD}"]
    sphinx = subprocess.run(
        [sys.executable, "-m", "sphinx", *map(str, [*options, sources, built])],
        cwd=sources.parent,
        capture_output=True,
        text=True,
        errors="replace",
    )
    said = sphinx.stderr.replace(f"{sources}/", "")
    if sphinx.returncode:
        raise CannotRun(f"No site was written. Sphinx failed: {' '.join(said.split())[-600:]}")
    return [f"{source}: {warning}" for source, warning in _WARNING.findall(said)]
