import numpy as np
import pytest

from periolens.formats.codes import are_codes


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([0, 5, 32, np.nan, 99], [99]),
        ([30, 85, 777, 999], [777, 999]),
        ([1, 2, 7, 9], [7, 9]),
        ([0, 1, 2, 3, 9, 9], [9, 9]),
        ([0, 4, -99], [-99]),
        ([30, 85, 99], []),
        ([0, 1, 2, 9], []),
        ([0, 1, 3, 9, 9], []),
        ([0, 99, 99], []),
        ([-9, -2, 4], []),
        ([np.nan], []),
        ([], []),
    ],
)
def test_a_code_stands_apart_from_the_measurements(values, codes):
    values = np.array(values, dtype=float)
    assert values[are_codes(values)].tolist() == codes
