"""A login provider on loopback, and a login file that points to it."""

import json
import secrets
from contextlib import contextmanager

USERS = {
    "ann": {"email": "ann@clinic.example", "email_verified": True, "name": "Ann Lee"},
    "kim": {"email": "kim@clinic.example", "name": "Dr Kim"},
    "stranger": {"email": "<b>@elsewhere.example", "email_verified": True},
    "unverified": {"email": "ann@clinic.example", "email_verified": False},
}


@contextmanager
def login_provider():
    from oidc_provider_mock import User, run_server_in_thread

    users = [User(sub=name, claims=claims) for name, claims in USERS.items()]
    with run_server_in_thread(user_claims=users, require_nonce=True) as provider:
        yield f"http://127.0.0.1:{provider.server_port}"


def write_login_file(folder, origin, provider):
    allowed = [USERS[name]["email"] for name in ("ann", "kim")]
    path = folder / "login.toml"
    path.write_text(f"""allowed_users = {json.dumps(allowed)}
[auth]
redirect_uri = "{origin}/oauth2callback"
cookie_secret = "{secrets.token_hex(32)}"
client_id = "periolens"
client_secret = "known to the mock provider"
server_metadata_url = "{provider}/.well-known/openid-configuration"
""")
    return path
