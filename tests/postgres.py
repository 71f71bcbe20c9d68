"""A real PostgreSQL server on loopback, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import psycopg

from tests.browser.harness import free_port


def postgres_programs():
    """The folder with `initdb`, or None. Debian keeps it off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return next((Path(program).resolve().parent for program in found if program), None)


class Postgres:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="periolens-pg-")), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.name != "nt" and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb", "--no-sync", "-U", "periolens", "-A", "trust", "-E", "UTF8", "--no-locale"
        )
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\n")
            settings.write("unix_socket_directories = ''\nshared_buffers = 16MB\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", "log")

    def crash(self):
        """Stop at once, without a checkpoint. The next start recovers from the log."""
        if (self.folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode", "immediate")

    def new_database(self):
        """The address of an empty database."""
        name = f"records_{uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self._address(name)

    def execute(self, statement):
        with psycopg.connect(self._address("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def drop_connections(self):
        self.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE datname LIKE 'records_%'"
        )

    def _address(self, database):
        return f"postgresql://periolens@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL
        )
