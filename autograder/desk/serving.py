"""Serve the desk: on loopback, or further with TLS."""

import ipaddress
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from autograder.desk.access import LOOPBACK
from autograder.desk.app import make_app
from autograder.desk.links import INSTRUCTOR
from autograder.desk.state import Desk
from autograder.files.errors import CannotRun
from autograder.store.course import Course

_INTERFACES = Path("/sys/class/net")


@dataclass(frozen=True)
class Served:
    """A desk whose port is open. Requests wait until `run` is called."""

    desk: Desk
    server: uvicorn.Server
    listener: socket.socket
    link: str
    """The instructor's. Those of earlier starts work too, so that open pages carry on."""

    def run(self) -> None:
        self.server.run([self.listener])


@contextmanager
def open_desk(
    course: Course,
    port: int,
    host: str = LOOPBACK[0],
    certificate: Path | None = None,
    key: Path | None = None,
) -> Iterator[Served]:
    host = host.lower()
    _require_safe(host, certificate, key)
    with _listen(host, port) as listener, closing(Desk(course)) as desk:
        config = uvicorn.Config(
            make_app(desk, LOOPBACK if host in LOOPBACK else [host]),
            ssl_certfile=certificate,
            ssl_keyfile=key,
            access_log=False,  # It would hold the tokens.
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        try:
            config.load()
        except ssl.SSLError:
            raise CannotRun(f"{certificate} and {key} are not a certificate and its key.") from None
        token = desk.do(desk.links.make, INSTRUCTOR)
        address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        link = f"{'https' if certificate else 'http'}://{address}/t/{token}/"
        yield Served(desk, uvicorn.Server(config), listener, link)


def _require_safe(host: str, certificate: Path | None, key: Path | None) -> None:
    if bool(certificate) != bool(key) or (host not in LOOPBACK and not certificate):
        raise CannotRun(
            "Serving other machines needs TLS: give both --certificate and --key. "
            "Or leave out --host, and let markers come through an SSH tunnel."
        )
    try:
        is_anywhere = ipaddress.ip_address(host).is_unspecified
    except ValueError:
        is_anywhere = not host
    if is_anywhere:
        raise CannotRun("--host must be the name on the certificate, as markers will type it.")


def _is_in_our_container() -> bool:
    """And on a network of its own, which has no hardware: only a published port leads in."""
    is_apart = (_INTERFACES / "lo").exists() and not any(_INTERFACES.glob("*/device"))
    return is_apart and os.environ.get("COURSE_IN_CONTAINER") == "1"


def _listen(host: str, port: int) -> socket.socket:
    if host == LOOPBACK[0] and _is_in_our_container():
        host = "0.0.0.0"  # What the host's loopback passes on does not arrive on ours.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise CannotRun(
            f"The desk cannot listen on {host}, port {port}: {cause}. "
            "If another program has that port, choose one with --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply waits 40 ms.
    return listener
