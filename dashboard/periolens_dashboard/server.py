"""Starts Streamlit with settings that are safe for patient data, from any folder."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from periolens_dashboard.chart import assets
from periolens_dashboard.guards import SameOriginOnly

HERE = Path(__file__).parent
LOOPBACK_NAMES = ["localhost", "127.0.0.1"]


def serve(*, port: int | None, open_browser: bool) -> None:
    """Serve until stopped. Without a port, the first free one from 8501 is taken."""
    settings = dict(_flattened(tomllib.loads(_settings_file().read_text("utf-8"))))
    settings["server.headless"] = not open_browser
    if port is not None:
        settings["server.port"] = port
    st.App(
        HERE / "app.py",
        routes=assets.routes(),
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_NAMES),
            Middleware(SameOriginOnly),
        ],
    ).run(config=settings)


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
