from typing import Annotated

import typer


def run(
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8501")] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Start the dashboard, on this machine only."""
    from periolens_dashboard.server import serve

    serve(port=port, open_browser=browser)
