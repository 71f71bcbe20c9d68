import pytest

from tests.browser.harness import Server, chromium, new_page


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all tests that do not need to stop it."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A laptop-sized page. The test fails if it calls outside or its scripts throw."""
    page = new_page(browser)
    faults = []
    own = ("http://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda call: call.url.startswith(own) or faults.append(call.url))
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert faults == []
