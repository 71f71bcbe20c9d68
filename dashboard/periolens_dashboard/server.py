"""Starts Streamlit with settings that are safe for patient data, from any folder."""

import asyncio
import inspect
import os
import sys
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from periolens_dashboard.audience import Audience
from periolens_dashboard.chart import assets
from periolens_dashboard.departures import clear_up_after_visitors
from periolens_dashboard.guards import OwnSiteOnly
from periolens_dashboard.login import LoginRequired
from periolens_dashboard.upload_limits import FILE_MB, UploadsLimited

HERE = Path(__file__).parent


def serve(audience: Audience, *, port: int | None, open_browser: bool, reconnect_s: int) -> None:
    """Serve until stopped. Without a port, the first free one from 8501 is taken."""
    if audience.classroom:
        os.environ["PERIOLENS_CLASSROOM"] = "1"

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        url = audience.url(st.get_option("server.port"))
        sys.stderr.write(f"Periolens is at {url}. Press Ctrl+C to stop it.\n")
        if open_browser and audience.is_private:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        threading.Thread(target=_load_engine, daemon=True).start()
        clearing = asyncio.create_task(clear_up_after_visitors(reconnect_s))
        yield
        clearing.cancel()

    middleware = list(_middleware(audience))
    app = st.App(HERE / "app.py", routes=assets.routes(), middleware=middleware, lifespan=lifespan)
    app.run(config=settings_for(audience, port))


def _load_engine() -> None:
    """While the browser loads its own code. `state` is first, as in app.py, which waits for it."""
    from periolens_dashboard import state  # isort: skip
    from periolens.assessment.headline import headline

    headline(state.OpenChart().exam)
    # Streamlit does both at its first element; the second looks up every loaded module's file.
    import_module("PIL.Image")
    inspect.stack()


def settings_for(audience: Audience, port: int | None) -> dict[str, Any]:
    settings = dict(_flattened(tomllib.loads(_settings_file().read_text("utf-8"))))
    settings |= {
        "server.address": audience.host,
        "server.headless": True,
        # To word its welcome, Streamlit would ask an outside service for our public address.
        "logger.hideWelcomeMessage": True,
        # The guards know routes by their paths, and another app's settings must not add to them.
        "server.baseUrlPath": "",
        "server.enableAgentApi": False,
        # Longer than our own wait: a session that Streamlit counts as expired cannot be closed.
        "server.disconnectedSessionTTL": 24 * 3600,
        "secrets.files": [str(audience.login.path)] if audience.login else [],
    }
    if audience.classroom:
        settings["server.maxUploadSize"] = FILE_MB
    if port is not None:
        settings["server.port"] = port
    return settings


def _middleware(audience: Audience) -> Iterator[Middleware]:
    yield Middleware(OwnSiteOnly, answers_to=audience.answers_to)
    if audience.login:
        yield Middleware(LoginRequired, login=audience.login)
    yield Middleware(assets.WidgetPreloaded)
    if audience.classroom:
        yield Middleware(UploadsLimited)
    elif audience.login:
        from periolens.records.database import open_records
        from periolens_dashboard.download_log import DownloadsLogged

        yield Middleware(DownloadsLogged, records=open_records())


def _settings_file() -> Path:
    """The copy packed into the wheel or, in a checkout, the file that it is packed from."""
    packed = HERE / "config.toml"
    return packed if packed.exists() else HERE.parents[1] / ".streamlit" / "config.toml"


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
