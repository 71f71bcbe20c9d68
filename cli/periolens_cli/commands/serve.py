from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer


def run(
    port: Annotated[int | None, typer.Option(min=1, max=65535, show_default="8501")] = None,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Where to listen. Beyond this machine, it needs --classroom or --login.",
        ),
    ] = "127.0.0.1",
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Serve without patient records.")
    ] = False,
    login: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .toml file with the provider and the allowed users."),
    ] = None,
    name: Annotated[
        list[str] | None, typer.Option(help="A name that a classroom is reached by; repeatable.")
    ] = None,
    reconnect: Annotated[
        int,
        typer.Option(
            min=1, max=36_000, metavar="SECONDS", help="How long a closed tab's work is kept."
        ),
    ] = 120,
) -> None:
    """Start the dashboard, on this machine only unless --host says otherwise."""
    from periolens_dashboard.audience import Audience
    from periolens_dashboard.login_file import LoginFile
    from periolens_dashboard.process import prepare_process

    prepare_process()
    names = tuple(urlsplit(each).hostname or each for each in name or ())  # It may be a whole link.
    audience = Audience(host, names, classroom, LoginFile(login) if login else None)
    from periolens_dashboard.server import serve

    serve(audience, port=port, open_browser=browser, reconnect_s=reconnect)
