import pytest

from periolens import InputError
from periolens.prognosis.published import PUBLISHED
from periolens.trees.storage import tree_from_json, tree_to_json

SAVED = tree_to_json(PUBLISHED)


def test_a_tree_reads_back_the_same():
    assert tree_from_json(SAVED.encode()) == PUBLISHED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("patient,tooth", "Expecting value"),
        (b"\xff\xfe\x00", "not a tree"),
        ("[]", "no format mark"),
        ("[" * 100_000, "not a tree"),
        (" " * 1_000_001, "over 1,000,000 bytes"),
        (SAVED.replace('"version": 1', '"version": 2'), "version 2. Update"),
        (SAVED.replace("0.223", "22.3"), "22.3 is not from 0 to 1"),
        (SAVED.replace("0.223", "NaN"), "nan is not from"),
        (SAVED.replace('"cut": 60', '"cut": "60"'), "not a tree"),
        (SAVED.replace('"predictor": "age"', '"predictor": "height"'), "lacks 'height'"),
        (SAVED.replace('"numeric"', '"ordered"'), "wrong levels"),
    ],
    ids=range(11),
)
def test_a_damaged_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        tree_from_json(text, "tree.json")
