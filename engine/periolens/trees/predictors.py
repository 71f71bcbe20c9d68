"""What a tree may ask about, and how a user's column becomes numbers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

Kind = Literal["numeric", "yes_no", "ordered", "unordered"]


@dataclass(frozen=True)
class Predictor:
    """A column. A value outside `limits` is refused; within them, any above 0 is a yes."""

    name: str
    kind: Kind = "numeric"
    levels: tuple[str, ...] = ()
    label: str = ""
    unit: str = ""
    limits: tuple[float, float] | None = None

    @property
    def title(self) -> str:
        return self.label or self.name

    def read(self, rows: pd.DataFrame) -> np.ndarray:
        """This column as floats: NaN for a gap, and a category's position in `levels`."""
        column = rows[self.name]
        if self.levels:
            column = column.map({level: code for code, level in enumerate(self.levels)})
        return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))
