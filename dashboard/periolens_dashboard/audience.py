"""Who a server is for: this machine, a classroom or a clinic. Unsafe mixtures are refused."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from periolens.errors import InputError
from periolens_dashboard.login_file import LoginFile

_RECORDS_NEED_A_LOGIN = (
    "would let anyone who can reach this machine read the patient records, so Periolens did not "
    "start. Add --login FILE to serve a clinic (see docs/serving.md), or --classroom to serve "
    "without records."
)


@dataclass(frozen=True)
class Audience:
    """`host` is the address listened on, and `names` are further names that visitors may type."""

    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()
    classroom: bool = False
    login: LoginFile | None = None

    def __post_init__(self) -> None:
        if not (_as_address(self.host) or self.host == "localhost"):
            raise InputError(
                f"--host takes an IP address of this machine, or 0.0.0.0 for all of them, and not "
                f"{self.host!r}. A classroom's name goes in --name."
            )
        if self.login:
            self._check_clinic(self.login)
        elif not self.classroom and not _is_loopback(self.host):
            raise InputError(f"--host {self.host} {_RECORDS_NEED_A_LOGIN}")
        elif not self.classroom and self.names:
            raise InputError(f"--name {_RECORDS_NEED_A_LOGIN}")

    def _check_clinic(self, login: LoginFile) -> None:
        if self.names:
            raise InputError("With --login, the server's one name is that in redirect_uri.")
        address = urlsplit(login.origin)
        stays_here = _is_loopback(self.host) and _is_loopback(address.hostname or "")
        if address.scheme != "https" and not stays_here:
            raise InputError(
                f"{login.path}: redirect_uri must start with https://, or logins and records would "
                "cross the network unencrypted. docs/serving.md shows how to set up TLS."
            )

    def answers_to(self, name: str) -> bool:
        """Under any other name, another site could point its own at us and read the pages."""
        if self.login:
            return name == urlsplit(self.login.origin).hostname
        if not self.classroom:
            return _is_loopback(name)
        machine = socket.gethostname()
        known = ("localhost", machine, f"{machine}.local", *self.names)
        return bool(_as_address(name)) or name in map(str.lower, known)

    def url(self, port: int) -> str:
        if self.login:
            return self.login.origin
        address = _as_address(self.host)
        if address and address.is_unspecified:
            return f"http://{self.names[0] if self.names else socket.gethostname()}:{port}"
        return f"http://[{self.host}]:{port}" if ":" in self.host else f"http://{self.host}:{port}"

    @property
    def is_private(self) -> bool:
        return not (self.classroom or self.login)


def _is_loopback(name: str) -> bool:
    address = _as_address(name)
    return address.is_loopback if address else name == "localhost"


def _as_address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
