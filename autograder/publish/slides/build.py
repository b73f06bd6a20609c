"""Write a deck for each lesson, with a page that lists them and all that they load."""

import shutil
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter

from autograder.files.writing import write_whole
from autograder.publish.lessons.outputs import fit_to_page
from autograder.publish.lessons.reading import find_lessons
from autograder.publish.lessons.running import Progress, run_lessons
from autograder.publish.pages.extra import MATHJAX, folder_of, mathjax, require_extra
from autograder.publish.pages.links import Pages, mend_links, within_site
from autograder.publish.pages.placing import publish, require_folder
from autograder.publish.rendering import render
from autograder.publish.slides.deck import slides_of
from autograder.publish.syllabus import course_title, lecture_files

_REVEAL = "sphinx_revealjs"
_FROM_REVEAL = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")


def build_slides(course: Path, folder: Path, progress: Progress, *, fresh: bool = False) -> int:
    """Gives the number of decks."""
    require_extra(_REVEAL, MATHJAX)
    require_folder(folder, "slides")
    lessons = [lesson for lesson in find_lessons(course) if not lesson.is_sheet]
    runs = run_lessons(course, lessons, progress, fresh=fresh)
    title = course_title(course)
    decks = {str(PurePosixPath(lesson.path).with_suffix(".html")): lesson for lesson in lessons}
    pages = {"index.html": render("slides/index.html", course=title, decks=decks)}
    for (name, lesson), run in zip(decks.items(), runs, strict=True):
        slides = slides_of(fit_to_page(lesson, run.notebook))
        top = "../" * name.count("/")
        pages[name] = render(
            "slides/deck.html", course=title, lesson=lesson, slides=slides, top=top
        )
    parsed = {name: BeautifulSoup(page, "html.parser") for name, page in pages.items()}
    with TemporaryDirectory() as scratch:
        built = Path(scratch)
        _copy_scripts(built / "static")
        _copy_pictures(course, parsed, built)
        mend_links(built, parsed)
        publish(built, folder, "slides")
    return len(decks)


def _copy_scripts(static: Path) -> None:
    shutil.copytree(Path(__file__).parent / "static", static, copy_function=shutil.copyfile)
    shutil.copyfile(mathjax(), static / "mathjax.js")
    write_whole(static / "code.css", HtmlFormatter(style="default").get_style_defs(".highlight"))
    for name in _FROM_REVEAL:
        file = folder_of(_REVEAL) / "_static/revealjs" / name
        write_whole(static / "reveal" / file.name, file.read_bytes())


def _copy_pictures(course: Path, pages: Pages, built: Path) -> None:
    files = lecture_files(course)
    for name, page in pages.items():
        for picture in page.select("img[src]:not([src^='data:'])"):
            if (path := within_site(name, str(picture["src"]))) in files:
                write_whole(built / path, files[path].read_bytes())
