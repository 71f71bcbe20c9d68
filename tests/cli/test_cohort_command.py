import re

import pandas as pd
import pytest

from periolens.exam import Exams
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import write_table
from tests.engine.cohort.cohorts import healthy, severe, toothless


@pytest.fixture
def file(tmp_path):
    mouths = [
        kind(patient=f"person-{n}", w=1 + 2 * (n >= 2), area=n % 2, site="<img src=x>")
        for n, kind in enumerate((healthy, healthy, severe, severe, toothless))
    ]
    write_table(to_tooth_table(Exams.concat(mouths)), tmp_path / "exams.csv")
    return tmp_path / "exams.csv"


def test_tables_are_printed_with_the_design(cli, file):
    done = cli("cohort", file, "--weight", "w", "--strata", "area", "--beside", "piedmont")
    assert done.status == 0
    shares = next(line for line in done.out.splitlines() if line.strip().startswith("Share "))
    assert shares.split()[1::6] == ["25.0%", "75.0%"]
    assert "paper: Piedmont 65+" in done.out
    assert "weights w and strata area; 3 degrees of freedom" in done.err


def test_the_report_escapes_users_text_and_names_no_patient(cli, file, tmp_path):
    assert cli("cohort", file, "--covariates", "Site", "-o", tmp_path / "report.html").status == 0
    body = (tmp_path / "report.html").read_text("utf-8").rpartition("</head>")[2]
    assert "&lt;img src=x&gt;" in body
    assert "<img" not in body
    assert "person-" not in body
    for wanted in ("Table 1", "Table 2", "Table 3", "Table 4", "Dropping 2", "reconstruction"):
        assert wanted in body


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--weight", "site"], "a weight of 0 or more"),
        (["--psu", "village"], "no column 'village'"),
        (["--covariates", "patient"], "cannot go in Table 1"),
        (["-o", "report.pdf"], "End its name in .html"),
    ],
)
def test_bad_input_leaves_no_report(cli, file, tmp_path, arguments, message):
    done = cli("cohort", file, "-o", tmp_path / "report.html", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not (tmp_path / "report.html").exists()


def test_the_report_counts_the_exams_that_were_skipped(cli, file, tmp_path):
    table = pd.read_csv(file)
    table.loc[1, "pd_mb"] = 77
    table.to_csv(file, index=False)
    assert cli("cohort", file, "--skip-bad", "-o", tmp_path / "report.html").status == 0
    assert "<li>Left out 1 exam" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", [healthy, toothless])
@pytest.mark.parametrize("design", [[], ["--weight", "w"]])
def test_one_exam_gives_blanks_and_never_nan(cli, tmp_path, kind, design):
    exams = Exams.concat([kind(patient="a", age=50, w=2, visit=visit) for visit in "12"])
    write_table(to_tooth_table(exams), file := tmp_path / "one.csv")
    done = cli("cohort", file, *design)
    assert (done.status, "nan" in done.out) == (0, False)
    assert cli("cohort", file, *design, "-o", tmp_path / "report.html").status == 0
    assert not re.search(
        r"\bnan\b", (tmp_path / "report.html").read_text("utf-8").rpartition("</head>")[2]
    )
