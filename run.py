"""Sets Periolens up inside this folder, then starts it. Needs only Python 3.11 with pip.

python run.py            open the dashboard
python run.py test       run the tests
python run.py score ...  any other `periolens` command
"""

import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
TOOLS = ROOT / ".tools" / PROGRAMS
INSTALLED = ROOT / ".venv" / PROGRAMS


def call(*command: str | Path, folder: Path | None = ROOT) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def install(*, for_tests: bool) -> None:
    """Install the versions in the lock file, with uv in an environment of its own."""
    if not shutil.which("uv", path=TOOLS):
        print("Setting up Periolens. This takes a minute or two, once.", file=sys.stderr)
        venv.create(TOOLS.parent, with_pip=True)
        call(TOOLS / "python", "-m", "pip", "install", "--quiet", "uv>=0.14,<0.15")
    groups = [] if for_tests else ["--no-dev", "--inexact"]
    options = ["--quiet", "--frozen", "--compile-bytecode", "--python", sys.executable]
    call(TOOLS / "uv", "sync", *options, *groups)


def is_root_on_debian() -> bool:
    if sys.platform != "linux":
        return False
    return os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian"


def install_from_debian(package: str) -> None:
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    call("apt-get", "update", "-qq")
    call("apt-get", "install", "-qq", "--yes", package)


def install_postgresql() -> None:
    """The tests start a server of their own. Without the programs, those tests skip."""
    is_there = shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not is_there and is_root_on_debian():
        install_from_debian("postgresql")


def install_browser() -> None:
    if shutil.which("chromium-headless-shell"):
        return
    if is_root_on_debian():
        install_from_debian("chromium-headless-shell")
    elif not (shutil.which("chromium") or shutil.which("google-chrome")):
        call(INSTALLED / "playwright", "install", "chromium")


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install(for_tests=True)
        install_browser()
        install_postgresql()
        # Two test processes already fill a small machine.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        call(INSTALLED / "pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    else:
        install(for_tests=False)
        call(INSTALLED / "periolens", *arguments, folder=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
