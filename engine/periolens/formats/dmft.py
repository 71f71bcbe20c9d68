"""dmft and DMFT, the counts of decayed, missing and filled teeth, from NHANES tooth codes."""

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.nhanes import person_info, read_nhanes_table
from periolens.formats.sources import Source

TEETH = np.array([*range(2, 16), *range(18, 32)])
_FOLLOWS_A_PRIMARY_TOOTH = np.isin(TEETH, [*range(4, 14), *range(20, 30)])
_IS_SECOND_MOLAR = np.isin(TEETH, [2, 15, 18, 31])


def read_caries_counts(*sources: Source) -> pd.DataFrame:
    """A row for each person with a count: `DMFT`, `dmft`, and what the other tables say of them."""
    table = read_nhanes_table(*sources)
    return caries_counts(table).dropna(how="all").join(person_info(table)).reset_index(drop=True)


def caries_counts(table: pd.DataFrame) -> pd.DataFrame:
    """`DMFT` of 28 permanent teeth and `dmft` of the primary ones, from the columns `OHXnnCTC`.

    A count is NaN for someone who has no such teeth, or a tooth that was not assessed.
    """
    names = [f"OHX{tooth:02}CTC" for tooth in TEETH]
    if absent := [name for name in names if name not in table]:
        raise InputError(
            f"There is no column {absent[0]}. Caries counts need the OHXDEN table of a cycle "
            "that recorded caries, such as 2011-12."
        )
    codes = table[names].to_numpy(dtype=str)

    def is_in(letters: str) -> np.ndarray:
        return np.isin(codes, list(letters))

    # NHANES has one code for a lost tooth of either set. We take it as primary where one belongs,
    # in a mouth that still has others and no second molar yet.
    is_young = is_in("DKA").any(axis=1) & is_in("U")[:, _IS_SECOND_MOLAR].all(axis=1)
    was_primary = np.reshape(is_young, (-1, 1)) & _FOLLOWS_A_PRIMARY_TOOTH & is_in("EPRMQX")
    is_primary = is_in("DKA") | was_primary
    is_permanent = is_in("SZFJTEPRMQX") & ~was_primary
    is_affected = is_in("KAZFJTEPR")
    is_unknown = ~(is_primary | is_permanent | is_in("U"))
    # The tooth count says which set an unassessed tooth belongs to: 1 is primary.
    kind = table.reindex(columns=[f"OHX{tooth:02}TC" for tooth in TEETH]).to_numpy(dtype=float)
    may_be_primary = _FOLLOWS_A_PRIMARY_TOOTH & ~np.isin(kind, [2, 3, 5])

    def count(is_own: np.ndarray, may_be_own: np.ndarray) -> np.ndarray:
        is_known = is_own.any(axis=1) & ~(is_unknown & may_be_own).any(axis=1)
        return np.where(is_known, (is_own & is_affected).sum(axis=1), np.nan)

    counts = {"DMFT": count(is_permanent, kind != 1), "dmft": count(is_primary, may_be_primary)}
    return pd.DataFrame(counts, index=table.index)
