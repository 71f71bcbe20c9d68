"""`python -m benchmarks.faults [KILLS]` kills the server in mid-write, half on each database."""

import multiprocessing
import os
import socket
import sys
import time
from collections import Counter
from tempfile import TemporaryDirectory

import numpy as np

from periolens.records.database import open_records
from periolens_cli.main import main
from tests.browser.harness import free_port
from tests.browser.mishaps import kill_in_a_write, new_visit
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


def run(kills: int) -> int:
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
    sys.exit(1 if run(int(sys.argv[1]) if sys.argv[1:] else 100) else 0)
