"""The marking screen's requests and the team's, against a served desk with a class of 24."""

import re
import ssl
import subprocess
from contextlib import ExitStack

import nbformat
import pytest

from autograder.desk import answer_queue
from autograder.desk.likeness import alike_in_a_row
from tests.support.courses import assert_refused, run_course, visible_text
from tests.support.desk import client, link_for, serving
from tests.support.large_class import WHY, graded_class, hand_in
from tests.support.plain_course import graded_cell
from tests.support.small_course import NAME, write_small_course

SIZE = 24
HOSTILE = "<script>alert(1)</script> <img src=x onerror=alert(1)> [here](javascript:alert(1))"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course, _ = graded_class(tmp_path_factory.mktemp("desk") / "course", SIZE - 1)
    work = course.work("sample-with-files").answer("why", f"$x_1$ {HOSTILE}")
    work.scratch("A cell added after.", after="why", kind="markdown")
    work.cells[work.index("why") - 1]["source"] += " Written into the question."
    work.files = {
        work.file_name: work.text(),
        "my name.html": "<script>alert(1)</script>",
        "my name.pdf": "%PDF-1.4",
        "my name.txt": "<script>alert(1)</script>",
    }
    work.hand_in()
    course.run("grade")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy_to(tmp_path / "course")


@pytest.fixture
def served(course):
    with serving(course.root) as served:
        yield served


@pytest.fixture
def person(served):
    """`person(name)` is a new marker, and `person()` the instructor."""
    with ExitStack() as stack:
        yield lambda name=None: stack.enter_context(
            client(link_for(served, name) if name else served.link, homework=NAME, key=WHY)
        )


def get(who, path, **params):
    return who.get(path, params=who.params.merge(params))


def opened(who, **params):
    return get(who, "mark/open", **params).json()["answer"]


def save(who, answer, **mark):
    return who.post("mark/save", json={"seen": answer["seen"], **mark})


def answer_of(who, student):
    (row,) = (row for row in get(who, "mark/browse", names=1).json() if row["name"] == student)
    return opened(who, student=row["student"])


@pytest.mark.slow
def test_the_list_shows_a_task_by_the_work_nearest_to_it(tmp_path):
    course = write_small_course(tmp_path / "course")
    notebook = nbformat.read(file := course.root / f"assignments/{NAME}/{NAME}.ipynb", 4)
    notebook.cells.append(graded_cell("essay", "Write.", "task", 2, nbformat.v4.new_markdown_cell))
    nbformat.write(notebook, file)
    assert course.run("release").exit_code == 0
    course.work("s-below").scratch("Below.", after="essay", kind="markdown").hand_in()
    course.work("s-above").answer("why", "Above.").hand_in()
    course.run("grade")
    with serving(course.root) as served:
        rows = client(served.link, homework=NAME, key=f"{NAME}/essay").get("mark/browse").json()
    assert {row["text"].split()[0] for row in rows} == {"Below.", "Above."}


def test_alike_texts_are_neighbours():
    texts = ["one outlier sets it", "hard to compute", "an outlier sets it", "slow to compute"]
    order = [texts[place] for place in alike_in_a_row(texts)]
    assert ["outlier" in text for text in order] in ([1, 1, 0, 0], [0, 0, 1, 1])
    assert sorted(alike_in_a_row(["", "", "", "?"])) == alike_in_a_row([""] * 4) == [0, 1, 2, 3]


def test_three_markers_are_never_handed_one_answer(person, course):
    markers = [person(name) for name in "ABC"]
    answers, marked = [opened(marker) for marker in markers], []
    assert [opened(marker) for marker in markers] == answers, "a reload keeps the claim"
    while any(answers):
        for place, marker in enumerate(markers):
            if answer := answers[place]:
                assert save(marker, answer, points=place).status_code == 200
                marked += [seen["student"] for seen in answer["seen"]]
                answers[place] = opened(marker, after=answer["student"])
    assert len(marked) == len(set(marked)) == SIZE
    rows = markers[0].get("mark/browse").json()
    assert len({(row["text"], row["mark"]["score"]) for row in rows}) == len(
        {row["text"] for row in rows}
    ), "identical answers got one mark"
    count = sum(row["mark"]["marker"] == "B" for row in rows)
    assert f"B{count}1.00" in visible_text(person().get("team").text)


def test_a_claim_expires_unless_it_is_renewed(person, monkeypatch):
    first, second = person("A"), person("B")
    monkeypatch.setattr(answer_queue, "CLAIM_SECONDS", 0)
    student = opened(first)["student"]
    assert opened(second, student=student)["holder"] is None
    monkeypatch.undo()
    get(first, "mark/stay", student=student)
    assert opened(second, student=student)["holder"] == "A"


def test_shares_divide_the_pile(person):
    instructor, people = person(), [person("A"), person("B"), person("C")]
    for name, share, status in (("A", 50, 200), ("B", 60, 400), ("B", 25, 200)):
        reply = instructor.post("team/share", json={"name": name, "share": share})
        assert reply.status_code == status
    counts = []
    for marker in people:
        counts.append(0)
        while answer := opened(marker):
            counts[-1] += save(marker, answer, points=1).status_code == 200
        if marker is people[0]:
            assert opened(marker, anywhere=1)
            opened(marker)
    distinct = len({row["text"] for row in instructor.get("mark/browse").json()})
    half, most = distinct // 2, distinct * 3 // 4
    assert counts == [half, most - half, distinct - most]


def test_a_stale_save_is_refused_and_only_ones_own_change_is_undone(person):
    first, second = person("A"), person("B")
    answer = opened(first)
    action = save(first, answer, points=2).json()["action"]
    assert save(first, answer, points=2).json()["action"] == action, "a retry is harmless"
    refused = save(second, answer, points=1)
    assert (refused.status_code, refused.json()["error"]) == (409, "A has changed this mark.")
    assert second.post("mark/undo", json={"action": action}).status_code == 403
    assert opened(second, student=answer["student"])["mark"]["score"] == 2
    assert person().post("mark/undo", json={"action": action}).status_code == 200
    assert opened(second, student=answer["student"])["mark"]["score"] is None
    changes = visible_text(person().get("team/history").text)
    assert "Instructor Undid the mark" in changes and "A Marked" in changes
    assert re.search(r"Undid the mark of .*?→ no score.*A Marked .*?→ [\d.]+ / 3", changes)


def test_a_replaced_answer_shows_the_earlier_mark(person, course):
    marker = person("A")
    before = answer_of(marker, "s0000")
    marker.post("mark/save", json={"seen": before["seen"][:1], "points": 2})
    seen = answer_of(marker, "s0000")
    hand_in(course, "s0000", why="Second thoughts.")
    course.run("grade")
    assert save(marker, seen, points=3).status_code == 409
    after = answer_of(marker, "s0000")
    assert "Second thoughts." in after["html"]
    assert (after["mark"]["score"], after["mark"]["awaited"]) == (2, True)
    save(marker, after, points=2)
    assert not answer_of(marker, "s0000")["mark"]["awaited"]


def test_an_answer_is_whole_nameless_and_inert(person):
    marker = person("A")
    answer = answer_of(marker, "sample-with-files")
    page = answer["html"]
    assert all(part in page for part in ("<math", "added after", "into the question"))
    assert not re.search(r'<script|<img src=x|href="javascript', page)
    assert "fragile" not in answer_of(marker, "s0001")["html"]
    sent = str(answer) + marker.get("mark/browse").text + marker.get("mark").text
    assert not re.search(r"sample-with|s00\d\d\b|my.name", sent)
    whole = opened(marker, student=answer["student"], notebook=1)["html"]
    assert "middle(1, 3)" in visible_text(whole) and "3.5" not in visible_text(whole)

    kinds = {}
    for name in re.findall(r"name=(file-[\w.]+)", page):
        headers = get(marker, "mark/file", student=answer["student"], name=name).headers
        assert headers["content-security-policy"].startswith("sandbox")
        kinds[name[-3:]] = headers["content-type"][:10], headers["content-disposition"][:6]
    saved = "applicatio", "attach"
    assert kinds == {"zip": saved, "pdf": saved, "txt": ("text/plain", "inline")}
    outside = get(marker, "mark/file", student=answer["student"], name=f"../{NAME}.ipynb")
    assert outside.status_code == 404


def test_every_address_needs_a_link_and_a_marker_can_only_mark(served, person):
    marker = person("A")
    (mount,) = served.server.config.app.routes
    *routes, _static = mount.routes
    allowed = set()
    with client(served.link.partition("/t/")[0]) as stranger:
        for path in ("/", "/t", "/t//", "/static/desk.js", "/t/wrong/static/desk.js"):
            assert stranger.get(path).status_code == 401
        for route in routes:
            path, method = re.sub(r"\{.*?\}", "x", route.path), min(route.methods)
            assert stranger.request(method, f"/t/wrong{path}", json={}).status_code == 401
            if marker.request(method, path, json={}).status_code != 403:
                allowed.add(path.split("/")[1])
    assert allowed == {"", "questions", "mark", "failures"}
    assert get(marker, "mark", key=f"{NAME}/test_middle").status_code == 400
    assert get(marker, "mark", homework="..").status_code == 400


def test_requests_from_elsewhere_and_bad_input_are_refused(person):
    marker = person("A")
    answer = opened(marker)
    body = {"seen": answer["seen"], "points": 1}
    for headers in (
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example:80"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Content-Type": "text/plain"},
    ):
        assert marker.post("mark/save", json=body, headers=headers).status_code == 403
    for wrong, status in (
        ({"points": 4}, 400),
        ({"points": "many"}, 400),
        ({"comment": "x" * 600_000}, 413),
        ({"items": ["gone"]}, 409),
    ):
        assert marker.post("mark/save", json=body | wrong).status_code == status
    assert opened(marker)["mark"]["score"] is None
    tunnelled = marker.get("questions", headers={"Host": "localhost:9000"})
    assert tunnelled.status_code == 200 and "set-cookie" not in tunnelled.headers
    assert tunnelled.headers["referrer-policy"] == "no-referrer"
    assert "default-src 'none'" in tunnelled.headers["content-security-policy"]


def test_links_outlive_a_restart_until_they_are_revoked(course):
    def works(path):
        return instructor.get(address + path).status_code == 200

    with serving(course.root) as served, client(served.link) as instructor:
        earlier = f"/t/{served.link.partition('/t/')[2]}team"
        old, new = (instructor.post("team/link", json={"name": "A"}).json()["path"] for _ in "12")
        assert instructor.post("team/link", json={"name": " instructor"}).status_code == 400
    stored = (course.root / "gradebook.db").read_bytes()
    assert not any(path.split("/")[2].encode() in stored for path in (earlier, new))
    with serving(course.root) as served, client(served.link) as instructor:
        address = served.link.partition("/t/")[0]
        assert [works(path) for path in (earlier, new, old)] == [True, True, False]
        for name in ("A", "Instructor"):
            assert instructor.post("team/revoke", json={"name": name}).status_code == 200
        assert not works(earlier) and not works(new)


def test_the_command_refuses_plain_http_beyond_loopback_and_a_taken_port(course, served):
    assert_refused(run_course(course.root, "mark", "--host", "desk.invalid"), "TLS", "SSH")
    port = str(served.listener.getsockname()[1])
    assert_refused(run_course(course.root, "mark", "--no-browser", "--port", port), "--port")
    not_pem = ["--certificate", "course.toml", "--key", "course.toml"]
    assert_refused(run_course(course.root, "mark", "--port", "0", *not_pem), "not a certificate")


def test_the_desk_is_served_with_tls(course, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext"
    files = ["subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    trusting = ssl.create_default_context(cafile=certificate)
    with (
        serving(course.root, host="localhost", certificate=certificate, key=key) as served,
        client(served.link, trusting, homework=NAME, key=WHY) as instructor,
    ):
        assert served.link.startswith("https://localhost:")
        instructor.headers["Origin"] = served.link.partition("/t/")[0]
        assert save(instructor, opened(instructor), points=1).json()["score"] == 1


def test_a_task_in_a_plain_course_shows_its_scheme_and_the_notebook(plain_course):
    for notebook in ("points", "extra"):
        plain_course.work("sample", notebook).hand_in()
    plain_course.run("grade")
    with (
        serving(plain_course.root) as served,
        client(link_for(served, "A"), homework="sheet", key="extra/tidy") as marker,
    ):
        assert re.findall(r"key=(\w+)%2F(\w+)", marker.get("questions").text) == [
            ("extra", "tidy"),
            ("points", "choosing_k"),
        ]
        page = visible_text(marker.get("mark").text)
        assert "QuestionTidy up. GuideA point for each shelf." in page
        answer = opened(marker)
        assert "def double" in visible_text(answer["html"]) and not answer["blank"]
        assert save(marker, answer, points=2).json()["score"] == 2
