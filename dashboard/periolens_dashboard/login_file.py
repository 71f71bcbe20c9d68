"""The clinic's login file: Streamlit's `[auth]` section, and who may come in."""

import time
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from periolens.errors import InputError

AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
SHORTEST_SECRET = 32
USUAL_HOURS = 12


class LoginFile:
    """The users are read again whenever the file changes, so removing one takes effect at once."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        address = urlsplit(self._content()["auth"]["redirect_uri"])
        self.origin = f"{address.scheme}://{address.netloc}"

    def is_current(self, claims: Mapping[str, Any]) -> bool:
        """Whether the provider's claims are from a login to this server, and a recent one."""
        issued, hours = claims.get("iat"), self._content().get("login_hours", USUAL_HOURS)
        is_recent = isinstance(issued, int | float) and time.time() - issued < 3600 * hours
        return is_recent and claims.get("origin") == self.origin

    def refusal(self, claims: Mapping[str, Any]) -> str | None:
        """Why this account may not come in, if it may not."""
        email = claims.get("email")
        if not isinstance(email, str):
            return "The login provider gave no e-mail address for this account."
        if claims.get("email_verified", True) not in (True, "true"):
            return f"The login provider has not verified the address {email}."
        if _folded(email) not in map(_folded, self._content()["allowed_users"]):
            return f"{email} is not among this clinic's users. Ask whoever runs Periolens."
        return None

    def _content(self) -> dict[str, Any]:
        try:
            return _parsed(self.path, self.path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"{self.path}: {getattr(error, 'strerror', error)}") from None


def _folded(email: str) -> bytes:
    # Only A to Z are folded: Unicode's rules would make the Kelvin sign a k.
    return email.strip().encode(errors="replace").lower()


@lru_cache(maxsize=1)
def _parsed(path: Path, text: str) -> dict[str, Any]:
    if path.suffix != ".toml":
        raise ValueError("the login file's name must end in .toml.")
    content = tomllib.loads(text)
    users, hours = content.get("allowed_users"), content.get("login_hours", USUAL_HOURS)
    if not (isinstance(users, list) and users and all(map(_is_email, users))):
        raise ValueError('list the users above [auth], as allowed_users = ["ann@clinic.example"].')
    if not (isinstance(hours, int | float) and hours > 0):
        raise ValueError("login_hours must be a number above 0.")
    _check_auth(content.get("auth"))
    return content


def _is_email(entry: object) -> bool:
    return isinstance(entry, str) and "@" in entry[1:] and "*" not in entry


def _check_auth(auth: Any) -> None:
    for key in AUTH_KEYS:
        if not (isinstance(auth, dict) and isinstance(auth.get(key), str) and auth[key]):
            raise ValueError(f"[auth] needs {key}. docs/serving.md has an example.")
    if len(auth["cookie_secret"]) < SHORTEST_SECRET:
        raise ValueError(f"cookie_secret needs at least {SHORTEST_SECRET} random characters.")
    address = urlsplit(auth["redirect_uri"])
    if not address.hostname or address.path != "/oauth2callback":
        raise ValueError("redirect_uri must be https://NAME/oauth2callback, with no other path.")
