"""Search and opening a visit, with 20 patients and with 20,000 who have 200,000 visits."""

import datetime as dt
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np

from benchmarks.timing import Comparison, seconds
from periolens.profiles.simulate import simulate
from periolens.records import schema
from periolens.records.codec import encode
from periolens.records.database import Records, now, open_records, transaction
from periolens.records.entries import Patient
from periolens.records.patients import find_patients, search_words_of
from periolens.records.visits import get_visit, visits_of

VISITS_EACH = 10
SYLLABLES = ["ba", "do", "fi", "ka", "le", "mu", "no", "ri", "sa", "te", "vo", "wi"]
Practice = tuple[Records, list[Patient], list[str]]


def practice(path: Path, n_patients: int) -> Practice:
    """Names repeat as in life: 144 first names and 1,728 surnames. Each visit has a full chart."""
    rng = np.random.default_rng(0)
    names = [
        f"{''.join(parts[:2])} {''.join(parts[2:])}"
        for parts in rng.choice(SYLLABLES, (n_patients, 5))
    ]
    born = dt.date(1960, 1, 1)
    people = [Patient(uuid4().hex, f"{i:06}", name, born, None) for i, name in enumerate(names)]
    words = [{"word": w, "patient_id": each.id} for each in people for w in search_words_of(each)]
    records = open_records(path)
    with transaction(records, writes=True) as connection:
        # A large cache only speeds the filling; this connection is closed before any timing.
        connection.exec_driver_sql("PRAGMA cache_size = -200000")
        connection.execute(schema.patients.insert().values(opened_at=now()), [*map(asdict, people)])
        connection.execute(schema.search_words.insert(), words)
        first = {"id": "first", "patient_id": people[0].id, "date": born, "kind": "baseline"}
        connection.execute(
            schema.visits.insert(), first | {"created_at": now(), "chart": encode(simulate(1, "E"))}
        )
        # Year by year, so that a patient's visits lie far apart in the file.
        rest = ", ".join(f"v.{column.name}" for column in list(schema.visits.c)[3:])
        for year in range(2010, 2010 + VISITS_EACH):
            connection.exec_driver_sql(
                f"INSERT INTO visits SELECT hex(randomblob(16)), p.id, '{year}-01-01', {rest} "
                "FROM patients p, visits v WHERE v.id = 'first'"
            )
        connection.execute(schema.visits.delete().where(schema.visits.c.id == "first"))
    records.dispose()
    chosen = [people[row] for row in rng.integers(n_patients, size=200)]
    with transaction(records) as connection:
        one_visit = "SELECT id FROM visits WHERE patient_id = ? LIMIT 1"
        ids = [connection.exec_driver_sql(one_visit, (each.id,)).scalar_one() for each in chosen]
    return records, chosen, ids


def open_visit(records: Records, patient: Patient, visit_id: str) -> object:
    return get_visit(records, visit_id).exam, visits_of(records, patient.id)


JOBS: dict[str, Callable[[Records, Patient, str], object]] = {
    "Search by surname": lambda records, who, _: find_patients(records, who.name.split()[1]),
    "Search by full name": lambda records, who, _: find_patients(records, who.name),
    "Search by one letter": lambda records, who, _: find_patients(records, who.name[0]),
    "Search by chart number": lambda records, who, _: find_patients(records, who.chart_number),
    "List recent patients": lambda records, *_: find_patients(records),
    "Open a visit and its history": open_visit,
}


def timed(job: Callable[[Records, Patient, str], object], where: Practice, turn: int) -> float:
    records, people, visit_ids = where
    return seconds(lambda: job(records, people[turn], visit_ids[turn]), repeats=1)


def comparisons() -> Iterator[Comparison]:
    with TemporaryDirectory() as folder:
        large, small = practice(Path(folder, "large"), 20_000), practice(Path(folder, "small"), 20)
        for name, job in JOBS.items():
            pairs = [(timed(job, large, turn), timed(job, small, turn)) for turn in range(200)]
            ours, baseline = map(median, zip(*pairs, strict=True))
            yield Comparison(f"{name}, 200,000 visits", ours, "With 20 patients", baseline, 0.5)
        for records, *_ in (large, small):
            records.dispose()
