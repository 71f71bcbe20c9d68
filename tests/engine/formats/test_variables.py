import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from periolens import InputError
from periolens.formats import variables


def column(*cells):
    return pd.Series(cells, name="x")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "2", "3"], False),
        (["01", "02", "10"], True),
        (["0", "1", "2", "?"], False),
        (["0", "1", "2", *["3+"] * 5], True),
        (["30%", "4 mm", "-"], False),
        (["+", "-"], True),
    ],
)
def test_which_text_is_categories(cells, expected):
    assert variables.is_category(column(*cells)) is expected


@pytest.mark.parametrize(
    ("cells", "levels", "codes"),
    [
        (["male", "Male ", "male", "female", "NA"], ("female", "male"), [1, 1, 1, 0, -1]),
        (["Y", "no", "yes", "yes", "N", "no"], ("no", "yes"), [1, 0, 1, 1, 0, 0]),
        (["M", "F", None], ("F", "M"), [1, 0, -1]),
        (["+", "-"], ("+", "-"), [0, 1]),
    ],
)
def test_spellings_of_one_category_are_one_level(cells, levels, codes):
    assert variables.levels(column(*cells)) == levels
    assert variables.level_codes(column(*cells), levels).tolist() == codes
    assert variables.blanks(column(*cells)).tolist() == [code < 0 for code in codes]


def test_numbers_keep_their_blanks_and_refuse_what_is_ambiguous():
    assert_array_equal(variables.numbers(column("3,5", "-", "40%")), [3.5, np.nan, 40])
    with pytest.raises(InputError, match="Row 3, column x: '1,200' is not a number"):
        variables.numbers(column("1", "1,200"))


def test_the_event_of_two_words_is_named_and_never_guessed():
    table = pd.DataFrame({"fate": ["kept", "Lost", None, "lost"]})
    with pytest.raises(InputError, match="--event"):
        variables.outcomes(table.fate)
    assert_array_equal(variables.with_event(table, "Fate", "lost").fate, [0, 1, np.nan, 1])
    assert table.fate[0] == "kept"
    with pytest.raises(InputError, match="one of them 'gone'"):
        variables.with_event(table, "fate", "gone")
