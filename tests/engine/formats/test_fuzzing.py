"""Whatever is done to a file, reading it gives a result or our own error."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from periolens.errors import InputError
from periolens.formats.exams import read_exams
from periolens.formats.tables import read_table
from periolens.formats.tooth_table import to_tooth_table
from tests.engine.formats import samples
from tests.engine.formats.samples import named

MOUTHS = samples.random_mouths(2)
TEETH = to_tooth_table(MOUTHS).assign(age=50, smoking="never", note="x")
LAYOUTS = {"teeth": TEETH, "sites": samples.site_table(TEETH), "wide": samples.wide_table(TEETH)}

AWKWARD = ["", " ", "-1", "1e999", "nan", "inf", "9" * 30, "1,5", "²", "0000-00-00", "\0", '"', "y"]
CELLS = st.sampled_from(AWKWARD + list(TEETH.columns)) | st.text(max_size=5)
PLACES = st.integers(0, 10**6)
SPLICES = st.lists(st.tuples(PLACES, st.integers(0, 8), st.binary(max_size=8)), max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | CELLS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(CELLS, inner, max_size=2),
    max_leaves=3,
)


def read_both_ways(content, name):
    with suppress(InputError):
        assert isinstance(read_table(named(content, name)), pd.DataFrame)
    with suppress(InputError):
        exams = read_exams(named(content, name), blank_teeth="unexamined")
        assert not ((exams.pd_mm < 0) | (exams.pd_mm > 20)).any()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")
    suffixes = (".csv", ".xlsx", ".parquet", ".sav", ".dta", ".xpt")
    made = {suffix: samples.save(TEETH, folder / f"a{suffix}").read_bytes() for suffix in suffixes}
    # The time of writing is left out, as it would move every byte after it from run to run.
    book = zipfile.ZipFile(io.BytesIO(made[".xlsx"]))
    made[".xlsx"] = zipped({n: book.read(n) for n in book.namelist() if "core" not in n})
    made[".zip"] = zipped({"a.csv": made[".csv"]})
    made[".csv.gz"] = gzip.compress(made[".csv"], mtime=0)
    return {suffix: named(content) for suffix, content in made.items()}


@pytest.mark.parametrize(
    "suffix", [".csv", ".csv.gz", ".zip", ".xlsx", ".parquet", ".sav", ".dta", ".xpt"]
)
@given(splices=SPLICES, kept=st.none() | PLACES)
def test_damaged_bytes(files, suffix, splices, kept):
    content = bytearray(files[suffix].getvalue())
    for place, length, replacement in splices:
        start = place % len(content)
        content[start : start + length] = replacement.ljust(length, b"\xff")[: length or None]
    read_both_ways(bytes(content[: kept and kept % len(content)]), f"a{suffix}")


@pytest.mark.parametrize("layout", LAYOUTS)
@given(changes=st.lists(st.tuples(st.integers(0, 3), PLACES, CELLS), min_size=1, max_size=3))
def test_any_text_in_any_cell_or_heading(layout, changes):
    rows = [line.split(",") for line in LAYOUTS[layout].to_csv(index=False).splitlines()]
    for row, column, text in changes:
        rows[row % len(rows)][column % len(rows[0])] = text
    read_both_ways("\n".join(map(",".join, rows)), "a.csv")


@given(page=st.integers(0, 2), row=PLACES, field=PLACES, value=VALUES)
def test_any_value_in_open_dentals_json(page, row, field, value):
    pages = [json.load(each) for each in samples.open_dental_pages(MOUTHS)]
    entry = pages[page][row % len(pages[page])]
    entry[list(entry)[field % len(entry)]] = value
    with suppress(InputError):
        assert len(read_exams(*(named(json.dumps(each), "page.json") for each in pages))) > 0
