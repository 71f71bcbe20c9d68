"""Name the classes of some teeth."""

import numpy as np

from periolens.exam import Exams
from periolens.exam.teeth import Numbering
from periolens.latent.posterior import MISSING, log_of
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import TOOTH_ITEM_LABELS, TOOTH_ITEM_LEVELS, TOOTH_ITEMS, tpc_items
from periolens.profiles.model import shipped_tooth_model
from periolens.profiles.simulate import simulate
from periolens.profiles.stability import BORDERLINE_BELOW, REPROBINGS, reprobed
from periolens.teaching.questions import ANSWERS, Feedback, Point, Question
from periolens.teaching.tasks.task import Task, for_classing, level_of

TEETH_ASKED = 3
_CLEAR_FROM = 0.95
_NEAR_TIE = 0.75
_COMMON_IN = {"A": "A", "B": "A", "C": "A", "D": "C", "E": "E", "F": "D", "G": "G"}


class ToothClass(Task):
    name = "tpc"
    title = "Tooth classes"
    topics = ANSWERS["tpc"]
    needs = "probing depths with recession or attachment loss"
    batches = (2, 8, 16)

    def simulate(self, n: int, topic: str, seed: int) -> Exams:
        return for_classing(simulate(n, _COMMON_IN[topic], seed, workup=True))

    def offers(self, exams: Exams) -> np.ndarray:
        return np.concatenate([self._by_tooth(part).any(axis=1) for part in exams.blocks(16)])

    def choose_teeth(
        self, exam: Exams, topic: int, level: int, rng: np.random.Generator
    ) -> tuple[int, ...]:
        """One tooth of the topic, then more at the level, of other classes where there are any."""
        tooth, tpc, levels = np.nonzero(self._by_tooth(exam)[0])
        gaps, shuffle = np.abs(levels - level), rng.random(len(tooth))
        chosen = [np.lexsort((shuffle, gaps, tpc != topic))[0]]
        while len(chosen) < min(TEETH_ASKED, len(tooth)):
            is_taken = np.isin(tooth, tooth[chosen])
            chosen.append(np.lexsort((shuffle, np.isin(tpc, tpc[chosen]), gaps, is_taken))[0])
        return tuple(sorted(tooth[chosen].tolist()))

    def can_ask(self, exam: Exams, teeth: tuple[int, ...]) -> bool:
        has_class = self._by_tooth(exam)[0].any(axis=(1, 2))
        return 0 < len(teeth) <= TEETH_ASKED and bool(has_class[list(teeth)].all())

    def ask(self, exam: Exams, teeth: tuple[int, ...]) -> tuple[Question, ...]:
        best, rival, kept = (values[0] for values in _firmness(exam))
        keys = {t: (best[t], rival[t])[: 1 + (kept[t] < BORDERLINE_BELOW)] for t in teeth}
        return tuple(
            Question(self.name, LETTERS, tuple(LETTERS[k] for k in key), tooth)
            for tooth, key in keys.items()
        )

    def explain(
        self, exam: Exams, question: Question, given: str, numbering: Numbering
    ) -> Feedback:
        tooth, best = question.tooth or 0, question.key[0]
        other = LETTERS[_firmness(exam)[1][0, tooth]] if given == best else given
        codes = tpc_items(exam)[0, tooth]
        chances = log_of(shipped_tooth_model().probabilities[:, range(len(codes)), codes])
        weights = (chances[LETTERS.index(best)] - chances[LETTERS.index(other)]) * (
            codes != MISSING
        )
        points = tuple(
            Point(_finding(TOOTH_ITEMS[item], codes[item]), (tooth,))
            for item in np.argsort(-weights, stable=True)[:2]
            if weights[item] > 0
        )
        remark = "Borderline: either answer earns credit." * (len(question.key) > 1)
        return Feedback(f"Why {best} and not {self.topics[other]}", points, remark)

    def _by_tooth(self, exams: Exams) -> np.ndarray:
        best, _, kept = _firmness(exams)
        return self._one_hot(best, level_of(kept, clear_from=_CLEAR_FROM))


def _firmness(exams: Exams) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each tooth's class, its rival, and the share of re-probings that keep the class.

    The share is 0 in a near tie, and NaN for a tooth that lacks a depth or an attachment loss.
    """
    model = shipped_tooth_model()
    posterior = np.nan_to_num(model.posterior(tpc_items(exams)))
    again = exams[np.repeat(np.arange(len(exams)), REPROBINGS)].with_findings(
        pd_mm=reprobed(exams.pd_mm).reshape(-1, 32, 6),
        cal_mm=reprobed(exams.cal_mm).reshape(-1, 32, 6),
    )
    winners = model.posterior(tpc_items(again)).argmax(axis=-1).reshape(len(exams), REPROBINGS, 32)
    classes = np.arange(len(LETTERS))
    shares = (winners[..., None] == classes).mean(axis=1)
    best = posterior.argmax(axis=-1)
    is_best = best[..., None] == classes
    is_tie = (posterior * ~is_best).max(axis=-1) > _NEAR_TIE * posterior.max(axis=-1)
    kept = (shares * is_best).sum(axis=-1) * ~is_tie
    is_probed = exams.present & ~np.isnan(exams.pd_mm + exams.cal_mm).all(axis=-1)
    rival = np.where(is_best, -1, shares + posterior).argmax(axis=-1)
    return best, rival, np.where(is_probed, kept, np.nan)


def _finding(item: str, code: int) -> str:
    return f"{TOOTH_ITEM_LABELS[item]}: {TOOTH_ITEM_LEVELS[item][code]}"
