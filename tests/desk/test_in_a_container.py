"""Where the desk would listen. Nothing is opened beyond the loopback here."""

import socket

import pytest

from tests.support.desk import client, serving


@pytest.mark.parametrize(
    ("variable", "interfaces", "address"),
    [
        ("1", ["lo", "eth0"], "0.0.0.0"),
        ("1", ["lo", "eth0/device"], "127.0.0.1"),
        ("1", [], "127.0.0.1"),
        ("", ["lo", "eth0"], "127.0.0.1"),
    ],
)
def test_only_on_the_containers_own_network_does_it_listen_further(
    plain_course, tmp_path, monkeypatch, variable, interfaces, address
):
    for name in interfaces:
        (tmp_path / "net" / name).mkdir(parents=True)
    asked, create_server = [], socket.create_server

    def on_loopback(place, family):
        asked.append(place[0])
        return create_server(("127.0.0.1", 0), family=family)

    monkeypatch.setenv("COURSE_IN_CONTAINER", variable)
    monkeypatch.setattr("autograder.desk.serving._INTERFACES", tmp_path / "net")
    monkeypatch.setattr(socket, "create_server", on_loopback)
    with serving(plain_course.root) as served, client(served.link) as browser:
        assert asked == [address] and served.link.startswith("http://127.0.0.1:")
        assert browser.get("").status_code == 200
        assert browser.get("", headers={"host": "laptop.example"}).status_code == 403
