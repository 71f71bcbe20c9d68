import pytest

from tests.browser.visitor import fetch

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


@pytest.mark.parametrize("path", ["/", "/classes", "/_stcore/health"])
def test_a_foreign_host_header_is_refused(server, path):
    assert fetch(server.url, path).status == 200
    assert fetch(server.url, path, Host="clinic.example").status == 400


def test_another_sites_page_cannot_open_a_session(server):
    assert fetch(server.url, "/_stcore/stream", Origin=server.url, **WEBSOCKET).status == 101
    assert (
        fetch(server.url, "/_stcore/stream", Origin="http://127.0.0.1:1", **WEBSOCKET).status == 403
    )


def test_the_page_may_load_from_this_server_only(server):
    assert (
        fetch(server.url, "/").headers["content-security-policy"].startswith("default-src 'self'")
    )
