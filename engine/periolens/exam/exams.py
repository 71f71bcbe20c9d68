"""Any number of exams as arrays. One patient is a cohort of one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from periolens.exam.findings import FINDINGS
from periolens.exam.sites import highest
from periolens.exam.teeth import Status

IDENTITY = ("patient", "date", "visit")
RISK_FACTORS = ("age", "sex", "smoking", "cigarettes_per_day", "diabetes", "hba1c")


@dataclass(frozen=True, eq=False, repr=False)
class Exams:
    """Exams, with NaN for whatever was not recorded. Make them with `Exams.build`.

    Findings are read-only float32 arrays; yes and no are 1 and 0. `FINDINGS` has their limits.

    Attributes
    ----------
    info : DataFrame
        A row an exam. Any of: `patient`, `date` (ISO) and `visit` as text; `age`,
        `cigarettes_per_day`, `hba1c` and `diabetes` (1 or 0) as numbers; `sex` (`female`, `male`);
        `smoking` (`never`, `former`, `current`); and the user's own covariates.
    status : int8 ndarray of shape (n, 32)
        A `Status`.
    pd_mm, rec_mm, cal_mm, rec_assumed, bop, sup, calculus, plaque : ndarray of shape (n, 32, 6)
        `rec_assumed` is 1 where the recession was filled in and not measured.
    furcation : ndarray of shape (n, 32, 4)
        By entrance. `tooth_furcation` and `tooth_plaque` hold what was given for a whole tooth.
    notices : tuple of str
        What the reader wants the user to know about how the file was read.
    """

    info: pd.DataFrame
    status: np.ndarray
    pd_mm: np.ndarray
    rec_mm: np.ndarray
    cal_mm: np.ndarray
    rec_assumed: np.ndarray
    bop: np.ndarray
    sup: np.ndarray
    calculus: np.ndarray
    plaque: np.ndarray
    tooth_plaque: np.ndarray
    gi: np.ndarray
    crown: np.ndarray
    abutment: np.ndarray
    coronal_decay: np.ndarray
    coronal_filling: np.ndarray
    root_decay: np.ndarray
    root_filling: np.ndarray
    mobility: np.ndarray
    tooth_furcation: np.ndarray
    furcation: np.ndarray
    bone_loss_pct: np.ndarray
    vertical_defect_mm: np.ndarray
    loss_reason: np.ndarray
    note: np.ndarray
    notices: tuple[str, ...] = field(default=())

    @classmethod
    def build(
        cls,
        status: Any,
        info: pd.DataFrame | None = None,
        *,
        note: Any = "",
        notices: Sequence[str] = (),
        **findings: Any,
    ) -> "Exams":
        """Exams from whichever findings there are; each is broadcast to its full shape.

        Any two of depth, recession and attachment loss give the third.
        """
        if unknown := findings.keys() - FINDINGS.keys():
            raise TypeError(f"Unknown findings: {sorted(unknown)}")
        status = np.asarray(status, dtype=np.int8).reshape(-1, 32)
        given = {name: np.asarray(values, dtype=np.float32) for name, values in findings.items()}
        given |= _completed_probing(given)
        # Broadcasting locks the arrays, and a finding that nobody recorded takes no memory.
        arrays: dict[str, Any] = {
            name: np.broadcast_to(given.get(name, np.float32("nan")), (len(status), *finding.shape))
            for name, finding in FINDINGS.items()
        }
        return cls(
            info=pd.DataFrame(index=range(len(status)))
            if info is None
            else info.reset_index(drop=True),
            status=np.broadcast_to(status, status.shape),
            note=np.broadcast_to(np.asarray(note, dtype=object), status.shape),
            notices=tuple(notices),
            **arrays,
        )

    @classmethod
    def concat(cls, parts: Sequence["Exams"]) -> "Exams":
        """Several sets of exams as one, in order."""
        if len(parts) == 1:
            return parts[0]
        arrays = {name: _joined([getattr(part, name) for part in parts]) for name in _ARRAYS}
        return cls(
            info=pd.concat([part.info for part in parts], ignore_index=True),
            notices=tuple(dict.fromkeys(text for part in parts for text in part.notices)),
            **arrays,
        )

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        return f"Exams(n={len(self)})"

    def __getitem__(self, rows: int | slice | Sequence[int] | np.ndarray) -> "Exams":
        """Some of the exams, by position or mask. One position gives a cohort of one."""
        chosen: Any = [rows] if isinstance(rows, int | np.integer) else rows
        info = self.info.iloc[chosen].reset_index(drop=True)
        arrays: dict[str, Any] = {
            name: _taken(getattr(self, name), chosen, len(info)) for name in _ARRAYS
        }
        return replace(self, info=info, **arrays)

    def blocks(self, size: int = 2048) -> Iterator["Exams"]:
        """The exams in runs small enough for their arrays to stay in the processor's cache."""
        return (self[start : start + size] for start in range(0, len(self), size))

    def recorded(self, finding: str) -> bool:
        """Whether any exam has any value of a finding."""
        values = getattr(self, finding)
        is_in_first = not np.isnan(values[:1]).all()
        return is_in_first or not (_is_repeated(values) or np.isnan(values).all())

    def with_findings(self, **changes: Any) -> "Exams":
        """A copy with some findings, `status` or `info` replaced; NaN removes a finding.

        A new depth or recession without a new attachment loss recomputes the attachment loss.
        """
        kept = {name: getattr(self, name) for name in FINDINGS if self.recorded(name)}
        if changes.keys() & {"pd_mm", "rec_mm"}:
            kept.pop("cal_mm", None)
        elif "cal_mm" in changes:
            kept.pop("rec_mm", None)
        fixed = {"status": self.status, "info": self.info, "note": self.note}
        return Exams.build(**(kept | fixed | changes), notices=self.notices)

    def number(self, column: str) -> np.ndarray:
        """A numeric column of `info`, of shape (n,); NaN throughout if there is no such column."""
        if column not in self.info:
            return np.full(len(self), np.nan)
        return np.asarray(self.info[column].to_numpy(dtype=float, na_value=np.nan))

    def text(self, column: str) -> np.ndarray:
        """A text column of `info`, of shape (n,); empty text where it is not recorded."""
        if column not in self.info:
            return np.full(len(self), "", dtype=object)
        return np.asarray(self.info[column].to_numpy(dtype=object, na_value=""))

    def marked(self, status: Status) -> np.ndarray:
        """The teeth with a status, of shape (n, 32)."""
        # Compared with the enum itself, every byte is first widened, at ten times the cost.
        return np.asarray(self.status == status.value)

    @property
    def present(self) -> np.ndarray:
        """Natural teeth, of shape (n, 32)."""
        return self.marked(Status.PRESENT)

    @property
    def highest_plaque(self) -> np.ndarray:
        """Each tooth's plaque index, whether it was given by site or for the tooth."""
        return _higher(self.plaque, self.tooth_plaque)

    @property
    def highest_furcation(self) -> np.ndarray:
        """Each tooth's furcation grade, whether it was given by entrance or for the tooth."""
        return _higher(self.furcation, self.tooth_furcation)


_ARRAYS = ("status", "note", *FINDINGS)


def _higher(by_site: np.ndarray, by_tooth: np.ndarray) -> np.ndarray:
    return np.asarray(np.fmax(highest(by_site), np.ascontiguousarray(by_tooth)))


def _completed_probing(given: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    depth, recession, loss = (given.get(name) for name in ("pd_mm", "rec_mm", "cal_mm"))
    found = {} if loss is None else {"cal_mm": loss}
    if depth is not None and recession is not None:
        found["cal_mm"] = _filled(loss, depth + recession)
    if depth is not None and loss is not None:
        found["rec_mm"] = _filled(recession, loss - depth)
    if recession is not None and loss is not None:
        found["pd_mm"] = _filled(depth, loss - recession)
    if "cal_mm" in found:
        found["cal_mm"] = np.maximum(found["cal_mm"], np.float32(0))
    return found


def _filled(recorded: np.ndarray | None, derived: np.ndarray) -> np.ndarray:
    if recorded is not None and not (np.isnan(recorded) & ~np.isnan(derived)).any():
        return recorded
    # Rounding keeps 2.1 + 0.9 from falling just short of a 3 mm threshold.
    derived = np.round(derived, 3)
    return derived if recorded is None else np.where(np.isnan(recorded), derived, recorded)


def _is_repeated(values: np.ndarray) -> bool:
    return not any(values.strides) and values.size > 0


def _taken(values: np.ndarray, rows: Any, n_rows: int) -> np.ndarray:
    if isinstance(rows, slice):
        return values[rows]
    chosen = values[:1] if _is_repeated(values) else values[rows]
    return np.broadcast_to(chosen, (n_rows, *values.shape[1:]))


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    shape = (sum(map(len, parts)), *parts[0].shape[1:])
    is_constant = all(map(_is_repeated, parts)) and len({str(part.flat[0]) for part in parts}) == 1
    return np.broadcast_to(parts[0][:1] if is_constant else np.concatenate(parts), shape)
