"""`python -m benchmarks.faults [KILLS]` kills the server in mid-write, and fills its disk.

Half of the kills are on each database. The disk is a small tmpfs, which needs Linux's `unshare`.
"""

import multiprocessing
import os
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from periolens.records.database import open_records
from periolens.records.visits import get_visit
from periolens_cli.main import main
from tests.browser.harness import PERIOLENS, Server, free_port
from tests.browser.mishaps import any_chart, kill_in_a_write, new_visit
from tests.browser.visitor import Chair
from tests.postgres import Postgres

# Each server is forked from a process that has imported these, which saves it a few seconds.
PRELOADED = [
    "tests.browser.mishaps",
    "periolens_cli.main",
    "periolens_cli.reading",
    "sqlalchemy.dialects.postgresql",
    "uvicorn.protocols.websockets.auto",
    "uvicorn.protocols.http.auto",
    "streamlit.web.bootstrap",
    "periolens_dashboard.server",
    "periolens.assessment.headline",
    "uvicorn",
    "psycopg",
]
PROCESSES = multiprocessing.get_context("forkserver")
# Nobody else sees this mount. PostgreSQL refuses to run as root, hence the second `unshare`.
ON_A_SMALL_DISK = (
    'mount -t tmpfs -o size=128m none "$0" && exec unshare --map-user=1 --map-group=1 "$@"'
)
FILLS = 20


def serve(port: int, environment: dict[str, str]) -> None:
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    main(["serve", "--no-browser", "--port", str(port)])


def start_server() -> tuple[multiprocessing.Process, str]:
    port = free_port()
    server = PROCESSES.Process(target=serve, args=(port, dict(os.environ)), daemon=True)
    server.start()
    for _ in range(3000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return server, f"http://127.0.0.1:{port}"
        time.sleep(0.02)
    raise RuntimeError("The server did not start.")


def count_outcomes(name: str, kills: int, crash_database=None) -> int:
    records, random, outcomes = open_records(), np.random.default_rng(0), Counter()
    visit_id = new_visit(records, name)
    for _ in range(kills):
        server, url = start_server()

        def kill(server=server) -> None:
            server.kill()
            server.join()

        outcomes[kill_in_a_write(url, records, visit_id, random, crash_database or kill)] += 1
        kill()
    counts = [outcomes[each] for each in ("acknowledged", "interrupted", "wrong")]
    print(f"| {name} | {kills} | {' | '.join(map(str, counts))} |", flush=True)
    return outcomes["wrong"]


@contextmanager
def filled(disk: Path, spare_bytes: int = 0):
    filler = disk / "filler"
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    assert os.statvfs(disk).f_bavail == 0
    os.truncate(filler, filler.stat().st_size - spare_bytes)
    yield
    filler.unlink()


def save_until_refused(chair: Chair, records, visit_id: str, random) -> tuple[dict, int]:
    """The chart that was refused, and the number saved. Each is longer, so room runs out."""
    stored = get_visit(records, visit_id).chart
    for saved in range(100):
        chart = any_chart(random) | {"note": [random.bytes(40 * saved).hex()] * 32}
        if not chair.save(chart):
            assert get_visit(records, visit_id).chart == stored, "A refused save did harm."
            return chart, saved
        stored = get_visit(records, visit_id).chart
        assert stored == chart, "An acknowledged chart was lost."
    raise AssertionError("The disk never filled.")


def fill_while_charting(name: str, disk: Path) -> None:
    """A page more is left free each time, so that the write fails at another point."""
    records, random, saved = open_records(), np.random.default_rng(0), 0
    server, url = start_server()
    for pages in range(FILLS):
        visit_id = new_visit(records, f"{name} {pages}")
        with Chair(url) as chair:
            with filled(disk, 4096 * pages):
                refused, count = save_until_refused(chair.open(visit_id), records, visit_id, random)
                assert re.match("Not saved.* disk is full", chair.alerts), chair.alerts
                assert chair.chart["values"]["findings"] == refused["findings"]
            assert chair.click("Try again").is_saved
        assert get_visit(records, visit_id).chart == refused
        saved += count
    server.kill()
    print(f"| {name} | {FILLS} | {saved} |", flush=True)


def use_while_full(disk: Path, elsewhere: Path) -> None:
    """Reading and a backup to another disk work. What cannot be written changes nothing."""

    def periolens(*arguments) -> tuple[int, bytes]:
        done = subprocess.run([PERIOLENS, *arguments], capture_output=True)
        return done.returncode, done.stdout

    before, files = periolens("export"), set(disk.rglob("*"))
    with filled(disk):
        assert periolens("backup", elsewhere / "backup")[0] == 0
        assert periolens("backup", disk / "backup")[0] == 2
        assert periolens("restore", elsewhere / "backup", "--replace")[0] == 2
        assert periolens("import", "assets/examples/clinic.csv", "--date", "2024-01-01")[0] == 2
        restarted = Server(elsewhere, environment={"PERIOLENS_HOME": os.environ["PERIOLENS_HOME"]})
        with restarted, Chair(restarted.url, "patients") as tab:
            assert not tab.run().click("SQLite").click("Open chart").alerts
            assert "SQLite" in tab.chart["title"]
    assert (periolens("export"), set(disk.rglob("*"))) == (before, files)


def fill(disk: Path) -> None:
    PROCESSES.set_forkserver_preload(PRELOADED)
    print("| Full disk under | Refused, told why, and saved later | Saved while full, and kept |")
    print("|---|---|---|")
    os.environ.update(PERIOLENS_HOME=str(disk / "home"), PERIOLENS_DATABASE_URL="")
    fill_while_charting("SQLite", disk)
    with TemporaryDirectory() as elsewhere:
        use_while_full(disk, Path(elsewhere))
    with patch("tempfile.tempdir", str(disk)), Postgres() as postgres:
        os.environ["PERIOLENS_DATABASE_URL"] = postgres.new_database()
        fill_while_charting("PostgreSQL", disk)


def fill_a_small_disk() -> int:
    if not which("unshare"):
        print("No disk was filled: that needs `unshare`.")
        return 1
    with TemporaryDirectory() as disk:
        code = f"from benchmarks.faults import Path, fill; fill(Path({disk!r}))"
        script = ["sh", "-c", ON_A_SMALL_DISK, disk, sys.executable, "-c", code]
        return subprocess.run(["unshare", "--map-root-user", "--mount", *script]).returncode


def kill_servers(kills: int) -> int:
    PROCESSES.set_forkserver_preload(PRELOADED)
    print("| Killed | Times | Last acknowledged chart kept | Next one kept whole | Lost or torn |")
    print("|---|---|---|---|---|")
    with TemporaryDirectory() as home, Postgres() as postgres:
        os.environ.update(PERIOLENS_HOME=home, PERIOLENS_DATABASE_URL="")
        wrong = count_outcomes("Periolens on SQLite", kills // 2)
        os.environ["PERIOLENS_DATABASE_URL"] = postgres.new_database()
        wrong += count_outcomes("Periolens on PostgreSQL", kills - kills // 2)

        def crash() -> None:
            postgres.crash()
            postgres.start()

        return wrong + count_outcomes("PostgreSQL itself", max(kills // 10, 1), crash)


if __name__ == "__main__":
    n_kills = int(sys.argv[1]) if sys.argv[1:] else 100
    sys.exit(1 if fill_a_small_disk() + (n_kills and kill_servers(n_kills)) else 0)
