"""40 students practising or uploading, and 8 chairs charting on PostgreSQL, against one user alone.

The time is the 95th percentile from an action to the end of the page's answer. The visitors
speak Streamlit's protocol without a browser, on the same machine as the server. Memory is the
servers' resident size, before, during and after each of some waves of users.
"""

import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import psutil

from benchmarks.timing import Comparison
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import table_bytes
from periolens.profiles.simulate import simulate
from periolens.records.database import open_records
from periolens.records.visits import get_visit
from tests.browser.harness import Server
from tests.browser.mishaps import any_chart, new_visit
from tests.browser.visitor import Chair, Visitor
from tests.postgres import Postgres

FORGETFUL = ("--reconnect", "1")
CLEARING_S = 3
WAVES = 3


@dataclass
class User:
    """`pause_s` is the mean time between two actions."""

    tab: Visitor
    random: np.random.Generator
    pause_s: float
    delays_s: list[float] = field(default_factory=list)
    entries: int = 0
    faults: int = 0

    def act(self, action, *arguments):
        time.sleep(self.random.uniform(0, 2 * self.pause_s))
        start = time.perf_counter()
        outcome = action(*arguments)
        self.delays_s.append(time.perf_counter() - start)
        return outcome

    def count(self, is_right: bool) -> None:
        self.entries += 1
        self.faults += not is_right


def practise(user: User, cases: int) -> None:
    """The feedback must be on this student's case, answer and count."""
    tab = user.tab
    user.act(tab.run)
    responses = {}

    def report(at: int) -> dict:
        quiz = tab.component(".quiz")
        progress = {"round": json.loads(quiz.json)["round"], "set": None, "at": at}
        tab.set(quiz, json_value=json.dumps({"progress": progress | {"responses": responses}}))
        return json.loads(user.act(tab.run).component(".quiz").json)["cards"][str(at)]

    card = json.loads(tab.component(".quiz").json)["cards"]["0"]
    for at in range(cases):
        answer, name = user.random.choice(card["questions"][0]["options"]).tolist()
        responses[at] = [[answer], 0]
        feedback = report(at)
        verdict = feedback["verdicts"][0]
        user.count(
            name in (verdict["said"] or verdict["key"])
            and feedback["chart"]["values"] == card["chart"]["values"]
            and feedback["title"] == f"Case {at + 1}"
        )
        card = report(at + 1)


def open_a_cohort(lines: list[bytes], user: User, files: int) -> None:
    """Each file has its own number of exams, and the page must count those."""
    tab = user.tab.run()
    tab.set(tab.all("button_group")[0], string_array_value={"data": ["Your files"]})
    uploader = next(each for each in tab.run().all("file_uploader") if each.multiple_files)

    def send(table: bytes) -> Visitor:
        tab.upload("cohort.csv", table, uploader)
        return tab.run()

    for n_exams in user.random.integers(900, 1000, files):
        user.act(send, b"".join(lines[: 1 + 32 * n_exams]))
        user.count(any(f"{n_exams} simulated exams" in each.body for each in tab.all("markdown")))


def chart(user: User, saves: int) -> None:
    """Each acknowledged chart must be in this chair's visit, and on this chair's page."""
    records = open_records()
    visit_id = new_visit(records, str(user.random.integers(10**12)))
    user.tab.open(visit_id)
    for _ in range(saves):
        values = any_chart(user.random)
        is_saved = user.act(user.tab.save, values)
        is_shown = user.tab.chart["values"]["findings"] == values["findings"]
        user.count(is_saved and is_shown and get_visit(records, visit_id).chart == values)
    records.dispose()


def megabytes(servers: list[Server]) -> int:
    return round(sum(psutil.Process(each.process.pid).memory_info().rss for each in servers) / 1e6)


def megabytes_at_rest(servers: list[Server]) -> int:
    time.sleep(CLEARING_S)
    return megabytes(servers)


def crowd(servers, open_tab, work, n_users: int, pause_s: float, rounds: int, seed: int):
    """The users once they have left, and the servers' memory while they were there."""
    with ExitStack() as tabs, ThreadPoolExecutor(n_users) as pool:
        users = [
            User(tabs.enter_context(open_tab(servers[at % len(servers)].url)), random, pause_s)
            for at, random in enumerate(np.random.default_rng(seed).spawn(n_users))
        ]
        list(pool.map(lambda user: work(user, rounds), users))
        return users, megabytes(servers)


def p95(users: list[User]) -> float:
    return float(np.percentile([delay for user in users for delay in user.delays_s], 95))


def under_load(job, servers, open_tab, work, n_users, pause_s, rounds) -> Comparison:
    """The first wave is timed. The later ones come without pauses, to show if memory grows."""
    wave = partial(crowd, servers, open_tab, work)
    wave(len(servers), 0, 5, seed=0)  # The first visitor pays for imports.
    alone, _ = wave(1, 0.05, 15, seed=1)
    before, waves, after = megabytes_at_rest(servers), [], []
    for seed, pause in enumerate([pause_s, *[0] * (WAVES - 1)], start=2):
        waves.append(wave(n_users, pause, rounds, seed))
        after.append(megabytes_at_rest(servers))
    everyone, during = [user for users, _ in waves for user in users], [held for _, held in waves]
    faults, entries = sum(it.faults for it in everyone), sum(it.entries for it in everyone)
    remark = (
        f"{faults} of {entries} entries lost or crossed; {(during[0] - before) / n_users:.1f} MB a "
        f"user; {before} MB before, {' / '.join(map(str, during))} during each wave, "
        f"{' / '.join(map(str, after))} after it"
    )
    timed = p95(waves[0][0])
    return Comparison(f"{job}, 95th percentile", timed, "one alone", p95(alone), None, remark)


def practising(home: str) -> Comparison:
    with Server(home, "--classroom", *FORGETFUL) as room:
        job = "40 students practising, a click every 4 s each"
        return under_load(job, [room], partial(Visitor, page="practice"), practise, 40, 4, 3)


def uploading(home: str) -> Comparison:
    table = table_bytes(to_tooth_table(simulate(1000)), ".csv")
    work = partial(open_a_cohort, table.splitlines(keepends=True))
    with Server(home, "--classroom", *FORGETFUL) as room:
        job = "40 students each opening their own 900 to 1,000 exams, within 30 s"
        return under_load(job, [room], partial(Visitor, page="cohort"), work, 40, 15, 1)


def charting(home: str) -> Comparison:
    with (
        Postgres() as postgres,
        patch.dict(os.environ, PERIOLENS_DATABASE_URL=postgres.new_database()),
        Server(home, *FORGETFUL) as one,
        Server(home, *FORGETFUL) as other,
    ):
        job = "8 chairs on 2 servers and PostgreSQL, a save every second each"
        return under_load(job, [one, other], Chair, chart, 8, 1, 25)


def comparisons() -> Iterator[Comparison]:
    for load in (practising, uploading, charting):
        with TemporaryDirectory() as home:
            yield load(home)
