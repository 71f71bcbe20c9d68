from http.client import HTTPConnection

import pytest

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def get(server, path, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.mark.parametrize("path", ["/", "/classes", "/_stcore/health"])
def test_a_foreign_host_header_is_refused(server, path):
    assert get(server, path).status == 200
    assert get(server, path, Host="clinic.example").status == 400


def test_another_sites_page_cannot_open_a_session(server):
    assert get(server, "/_stcore/stream", Origin=server.url, **WEBSOCKET).status == 101
    assert get(server, "/_stcore/stream", Origin="http://127.0.0.1:1", **WEBSOCKET).status == 403


def test_the_page_may_load_from_this_server_only(server):
    assert get(server, "/").headers["content-security-policy"].startswith("default-src 'self'")
