"""All that is particular to PostgreSQL: the address, the connections and the locks."""

import os

import sqlalchemy as sa

from periolens.errors import InputError

ADDRESS_VARIABLE = "PERIOLENS_DATABASE_URL"
_WRITERS_LOCK = int.from_bytes(b"perio")
# Without these, a server that has gone silent would hold a page for many minutes.
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "10", "tcp_user_timeout": "20000"}


def configured_address() -> sa.URL | None:
    """The address in the environment. It holds a password, so no message repeats it."""
    if not (text := os.environ.get(ADDRESS_VARIABLE)):
        return None
    try:
        address = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(
            f"{ADDRESS_VARIABLE} must be written as postgresql://USER:PASSWORD@HOST/DATABASE. "
            "To move the SQLite file instead, set PERIOLENS_HOME."
        )
    query = _PATIENCE | {"client_encoding": "utf8"} | dict(address.query)
    return address.set(drivername="postgresql+psycopg", query=query)


def postgresql_engine(address: sa.URL) -> sa.Engine:
    engine = sa.create_engine(address, pool_pre_ping=True, hide_parameters=True)
    sa.event.listen(engine, "begin", _begin)
    return engine


def _begin(connection: sa.Connection) -> None:
    """As in SQLite, a reader sees one moment and writers take turns, across all app servers."""
    options = connection.get_execution_options()
    if not options.get("writes"):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        return
    turn = "" if options.get("one_row") else f"; SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '30s'{turn}")
