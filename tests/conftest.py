"""Fixtures for every test."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from periolens_cli.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and published figures."""
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    """No test may touch the user's own records."""
    monkeypatch.setenv("PERIOLENS_HOME", os.fspath(tmp_path / "home"))
    monkeypatch.delenv("PERIOLENS_DATABASE_URL", raising=False)


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres import Postgres, postgres_programs

    if postgres_programs() is None:
        pytest.skip("needs PostgreSQL's server programs (initdb and pg_ctl)")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, monkeypatch):
    """Runs a test once with the records in each kind of database."""
    if request.param == "postgresql":
        address = request.getfixturevalue("postgres").new_database()
        monkeypatch.setenv("PERIOLENS_DATABASE_URL", address)
    return request.param


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `periolens` with some arguments in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code, *capsys.readouterr())

    return run
