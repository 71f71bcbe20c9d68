import numpy as np
import pytest

from periolens.errors import InputError
from periolens.exam import Exams, Status
from periolens.profiles.items import INDICES, TOOTH_ITEMS, ppc_items, tpc_items
from periolens.profiles.simulate import simulate

X = np.nan  # Sites run mb, b, db, ml, l, dl.


def person(status=Status.PRESENT, **findings):
    items = ppc_items(Exams.build([status] * 32, **findings))
    return dict(zip(INDICES, items[0, :, 0].tolist(), strict=True))


def tooth(status=Status.PRESENT, **findings):
    items = tpc_items(Exams.build([status] * 32, **findings))
    return dict(zip(TOOTH_ITEMS, items[0, 0].tolist(), strict=True))


@pytest.mark.parametrize(
    ("findings", "index", "expected"),
    [
        ({"cal_mm": [2, 9, 2, 2, 9, 2]}, "ial", 0),
        ({"cal_mm": [2, 0, 2, 2, 0, 3]}, "ial", 1),
        ({"cal_mm": [X, 9, X, X, 9, X]}, "ial", -1),
        ({"pd_mm": 9}, "ial", -1),
        ({"pd_mm": 3}, "pd", 0),
        ({"pd_mm": [X, 4, X, X, X, X]}, "pd", 1),
        ({"bop": [1, 1, 0, 0, 0, 0]}, "bop", 0),
        ({"bop": [1, 1, 1, 0, 0, 0]}, "bop", 1),
        ({"bop": [1, 1, 0, 0, X, X]}, "bop", 1),
        ({"bop": [1, 0, 0, X, X, X]}, "bop", 0),
        ({"gi": 0}, "gi", 0),
        ({"gi": 3}, "gi", 1),
        ({"plaque": [0, 0, 0, 0, 0, 2]}, "plaque", 1),
        ({"tooth_plaque": 0}, "plaque", 0),
        ({"crown": 1}, "crown", 1),
    ],
)
def test_person_items_at_their_thresholds(findings, index, expected):
    assert person(**findings)[index] == expected


def test_a_tooth_that_was_not_probed_is_only_present():
    assert person() == dict.fromkeys(INDICES, -1) | {"present": 1}
    assert set(tooth().values()) == {-1}


@pytest.mark.parametrize("status", [status for status in Status if status != Status.PRESENT])
def test_only_a_natural_tooth_has_findings(status):
    findings = {"pd_mm": 7, "rec_mm": 1, "bop": 1, "crown": 1}
    presence = -1 if status == Status.UNEXAMINED else 0
    assert person(status, **findings) == dict.fromkeys(INDICES, -1) | {"present": presence}
    assert set(tooth(status, **findings).values()) == {-1}


@pytest.mark.parametrize(
    ("mm", "loss", "depth"), [(2, 0, 0), (3, 1, 0), (4, 1, 1), (5, 2, 1), (6, 2, 2)]
)
def test_tooth_bands_keep_interproximal_and_direct_sites_apart(mm, loss, depth):
    between = tooth(pd_mm=[1, 1, mm, 1, 1, 1], rec_mm=0)
    direct = tooth(pd_mm=[1, 1, 1, 1, mm, 1], rec_mm=0)
    assert [between[item] for item in ("ial", "ipd", "dal", "dpd")] == [loss, depth, 0, 0]
    assert [direct[item] for item in ("ial", "ipd", "dal", "dpd")] == [0, 0, loss, depth]


def test_recession_counts_when_over_one_millimetre():
    found = tooth(rec_mm=[1, 2, 1, 1, 0, 1], root_decay=1)
    assert (found["igr"], found["dgr"], found["root_decay"]) == (0, 1, 1)


def test_leaving_an_index_out_equals_never_recording_it():
    exams = simulate(5)
    bare = exams.with_findings(bop=X, rec_mm=X)
    for items in (ppc_items, tpc_items):
        assert np.array_equal(items(exams, without=["bop", "ial"]), items(bare))
    with pytest.raises(InputError, match="'blood' is not an index"):
        ppc_items(exams, without=["blood"])


def test_a_large_batch_has_the_items_of_its_parts():
    exams = simulate(2050)
    assert np.array_equal(ppc_items(exams)[-1:], ppc_items(exams[2049]))
    assert (ppc_items(exams).dtype, tpc_items(exams[:0]).shape) == (np.int8, (0, 32, 14))
