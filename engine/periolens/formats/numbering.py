"""Which tooth a number names. Universal and FDI share most numbers, so neither is guessed."""

import re
from collections.abc import Callable, Iterable

from periolens.exam.teeth import tooth_name
from periolens.formats.cells import CellError
from periolens.formats.options import CHOICES, Options, QuestionError
from periolens.formats.values import measurement, trimmed, word

_INDEX = {
    system: {tooth_name(index, system).lower(): index for index in range(32)}
    for system in ("universal", "fdi", "palmer")
}


def _plain(text: str) -> str:
    """`#03` is 3, and FDI's `1.6` is 16, as is NumPy's `1.6e+01`."""
    if "e+" in text.lower() and (value := measurement(text)) is not None:
        text = f"{value:g}"
    text = re.sub(r"^(tooth|t|#)?\s*0*|\s", "", word(text))
    return re.sub(r"^([1-4])[.,]([1-8])$", r"\1\2", text)


def tooth_parser(file: str, texts: Iterable[str], options: Options) -> Callable[[str], int]:
    """A parser of these teeth, which gives each one's index. Palmer names (UR6) always work."""
    system = options.numbering or _settled(file, set(map(_plain, texts)))
    index_of = _INDEX["palmer"] | _INDEX[system or "palmer"]

    def parse(text: str) -> int:
        name = _plain(text)
        if name in index_of:
            return index_of[name]
        if system and any(name in known for known in _INDEX.values()):
            raise CellError(
                f"Tooth {name} does not exist in {CHOICES['numbering'][system]} numbering, which "
                "this file is read in. Use one numbering throughout."
            )
        is_primary = re.fullmatch(r"[5-8][1-5]|[a-t]", name)
        raise CellError(
            f"'{trimmed(text)[:40]}' is not a {'permanent ' if is_primary else ''}tooth. Use "
            "Universal 1 to 32, or FDI 11-18, 21-28, 31-38 and 41-48."
        )

    return parse


def _settled(file: str, names: set[str]) -> str | None:
    """The system that more of the numbers fit; None if there is no number of either."""
    universal, fdi = (names & _INDEX[system].keys() for system in ("universal", "fdi"))
    if universal != fdi:
        return "universal" if len(universal) >= len(fdi) else "fdi"
    if universal:
        example = min(universal)
        places = [tooth_name(_INDEX[system][example], "palmer") for system in ("universal", "fdi")]
        raise QuestionError.about(
            "numbering",
            file,
            f"The tooth numbers fit both systems: {example} is {places[0]} in Universal and "
            f"{places[1]} in FDI.",
            "Which numbering does the file use?",
        )
    return None
