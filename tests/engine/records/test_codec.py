import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams, Status
from periolens.profiles.simulate import simulate
from periolens.records.codec import decode, encode


def chart(**findings):
    status = [Status.PRESENT] * 31 + [Status.MISSING]
    blank = encode(Exams.build(status, pd.DataFrame({"age": [50]})))
    for name, (place, value) in findings.items():
        blank["findings"][name] = [None] * int(np.prod(FINDINGS[name].shape))
        blank["findings"][name][place] = value
    return blank


def test_an_exam_survives_json():
    exams = simulate(5, seed=1)
    for row in range(5):
        exam = exams[row]
        back = decode(json.loads(json.dumps(encode(exam), allow_nan=False)))
        for name in ("status", *FINDINGS):
            np.testing.assert_allclose(getattr(back, name), getattr(exam, name), atol=1e-3)
        assert back.number("age") == exam.number("age")


def test_attachment_loss_is_computed_or_kept_but_never_assumed():
    assert decode(chart(pd_mm=(0, 5), rec_mm=(0, -2))).cal_mm[0, 0, 0] == 3
    assert not decode(chart(pd_mm=(0, 5))).recorded("cal_mm")
    assert encode(decode(chart(cal_mm=(0, 4))))["findings"]["cal_mm"][:2] == [4, None]


@pytest.mark.parametrize(
    ("encoded", "message"),
    [
        (chart(pd_mm=(14, 25)), r"Tooth 3 \(FDI 16\), DB: the probing depth of 25 is outside"),
        (chart(pd_mm=(186, 0)), r"Tooth 32 \(FDI 48\), MB: .* on a missing tooth"),
        (chart(cal_mm=(0, 2), rec_mm=(0, 5)), "the probing depth of -3 is outside"),
        (chart(crown=(0, 0.5)), "not a whole number"),
        (chart(pd_mm=(0, "3")), "not a number"),
        (chart(pd_mm=(0, float("nan"))), "not a number"),
        (chart(pd_mm=(0, 10**400)), "not a number"),
        (chart() | {"version": 2}, "another version"),
        (chart() | {"note": ["\ud800"] * 32}, "note"),
        (chart() | {"status": [8] * 32}, "status"),
        (chart() | {"info": {"age": "old"}}, "age"),
        (chart() | {"info": {"smoking": "pipe"}}, "smoking"),
        (chart() | {"info": {"date": "soon"}}, "date"),
    ],
)
def test_bad_charts_are_refused_by_place(encoded, message):
    with pytest.raises(InputError, match=message):
        decode(encoded)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
JSON = st.recursive(SCALARS, lambda x: st.lists(x) | st.dictionaries(st.text(max_size=4), x))
PLACES = st.sampled_from(
    [
        *[(part,) for part in chart()],
        ("status", 0),
        ("note", 0),
        ("findings", "gi"),
        ("findings", "pd_mm", 3),
        *[("info", name) for name in ("age", "sex", "diabetes", "patient", "date", "other")],
    ]
)


@settings(max_examples=150)
@given(PLACES, JSON)
def test_any_damage_gives_an_exam_or_an_input_error(place, value):
    encoded = holder = chart(pd_mm=(0, 3))
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    with suppress(InputError):
        exam = decode(encoded)
        assert encode(decode(encode(exam))) == encode(exam)
