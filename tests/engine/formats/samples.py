"""The same mouths in every layout and format, written without Periolens's own readers."""

import io
import json

import numpy as np
import pandas as pd
import pyreadstat

from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.teeth import SITES

SITE_COLUMNS = ["MBvalue", "Bvalue", "DBvalue", "MLvalue", "Lvalue", "DLvalue"]


def named(content, name="exams.csv"):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def assert_same_mouths(read, expected, findings=FINDINGS):
    np.testing.assert_array_equal(read.status, expected.status)
    for name in findings:
        np.testing.assert_array_equal(getattr(read, name), getattr(expected, name), err_msg=name)


def random_mouths(n, seed=0):
    rng = np.random.default_rng(seed)
    status = np.where(rng.random((n, 32)) < 0.8, Status.PRESENT, Status.MISSING)
    has_tooth = np.where(status == Status.PRESENT, 1, np.nan)[..., None]
    return Exams.build(
        status,
        pd.DataFrame({"patient": [str(101 + i) for i in range(n)], "date": "2024-03-25"}),
        pd_mm=rng.integers(1, 9, (n, 32, 6)) * has_tooth,
        rec_mm=rng.integers(-1, 5, (n, 32, 6)) * has_tooth,
        bop=rng.integers(0, 2, (n, 32, 6)) * has_tooth,
    )


def _site_fields(teeth):
    return [name.removesuffix("_mb") for name in teeth if name.endswith("_mb")]


def site_table(teeth):
    fields = _site_fields(teeth)
    rest = teeth.drop(columns=[f"{field}_{site}" for field in fields for site in SITES])
    sites = [
        rest.assign(site=site.upper(), **{field: teeth[f"{field}_{site}"] for field in fields})
        for site in SITES
    ]
    return pd.concat(sites).sort_index(kind="stable").reset_index(drop=True)


def wide_table(teeth):
    of_tooth = ["status", *(name for name in teeth if name.startswith("coronal"))]
    of_site = [(field, site) for field in _site_fields(teeth) for site in SITES]
    columns = {}
    for tooth, rows in teeth.groupby("tooth"):
        rows = rows.reset_index(drop=True)
        columns |= {f"{field}_{tooth}": rows[field] for field in of_tooth}
        columns |= {f"{f}_{tooth}_{site}".upper(): rows[f"{f}_{site}"] for f, site in of_site}
    people = teeth.drop(columns=["tooth", *of_tooth, *map("_".join, of_site)]).iloc[::32]
    return pd.concat([people.reset_index(drop=True), pd.DataFrame(columns)], axis=1)


def save(frame, path):
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False, engine="xlsxwriter")
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix in (".sav", ".dta", ".xpt"):
        plain = frame.astype({name: object for name in frame if frame[name].dtype == "str"})
        getattr(pyreadstat, f"write_{path.suffix[1:].replace('xpt', 'xport')}")(plain, path)
    else:
        frame.to_csv(path, index=False)
    return path


def measure(exam, kind, tooth, value=-1, sites=(-1,) * 6):
    row = {"PerioExamNum": exam, "SequenceType": kind, "IntTooth": tooth, "ToothValue": value}
    return row | dict(zip(SITE_COLUMNS, sites, strict=True))


def open_dental_pages(exams):
    """The API's JSON, in pages of 1,000 rows. Open Dental knows teeth, and missing teeth."""
    visits, measures, initial = [], [], []
    stored = {
        "Probing": exams.pd_mm,
        "GingMargin": np.where(exams.rec_mm < 0, 100 - exams.rec_mm, exams.rec_mm),
        "BleedSupPlaqCalc": np.where(exams.present[..., None], np.nan_to_num(exams.bop), np.nan),
    }
    for exam, patient in enumerate(map(int, exams.text("patient"))):
        visits.append({"PerioExamNum": exam + 1, "PatNum": patient, "ExamDate": "2024-03-25"})
        for tooth in range(32):
            if not exams.present[exam, tooth]:
                measures.append(measure(exam + 1, "SkipTooth", tooth + 1, 1))
                initial.append(
                    {"PatNum": patient, "ToothNum": str(tooth + 1), "InitialType": "Missing"}
                )
                continue
            for kind, values in stored.items():
                sites = np.nan_to_num(values[exam, tooth], nan=-1).astype(int).tolist()
                measures.append(measure(exam + 1, kind, tooth + 1, sites=sites))
    pages = [measures[start : start + 1000] for start in range(0, len(measures), 1000)]
    return [named(json.dumps(page), "page.json") for page in [visits, initial, *pages, []]]
