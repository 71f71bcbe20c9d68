"""What a file cannot say about itself, and how the reader asks for it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from periolens.errors import InputError
from periolens.formats.sources import Source, files_of
from periolens.formats.values import measurement

MAPPING_VERSION = 1

CHOICES = {
    "numbering": {"universal": "Universal (1 to 32)", "fdi": "FDI (11 to 48)"},
    "blank_teeth": {"missing": "They are missing", "unexamined": "They were not examined"},
    "trust": {
        "pd,rec": "Depth and recession",
        "pd,cal": "Depth and attachment loss",
        "rec,cal": "Recession and attachment loss",
    },
    "dates": {"day-first": "Day first", "month-first": "Month first"},
    "margin": {
        "recession-positive": "Recession is positive (Open Dental)",
        "recession-negative": "Recession is negative (Bern chart, NHANES)",
    },
    "probed_missing": {"implant": "Implants", "present": "Teeth that were lost after the exam"},
}
"""Each option's answers, with their wording for a page."""


@dataclass(frozen=True)
class Options:
    """The user's answers. None is no answer: the reader then asks, if the file needs one.

    `columns` maps the file's column names to ours, to `covariate` or to `leave out`.
    `missing_codes` lists numbers that mean "not recorded": `99`, or `rec=-1` for one finding.
    `skip_bad` leaves out each exam that has a bad row.
    """

    numbering: str | None = None
    blank_teeth: str | None = None
    trust: str | None = None
    dates: str | None = None
    margin: str | None = None
    probed_missing: str | None = None
    missing_codes: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    skip_bad: bool = False

    @classmethod
    def of(cls, mapping: Source | None = None, **answers: Any) -> "Options":
        """Checked options from a saved mapping and from answers, which take precedence."""
        given = {name: answer for name, answer in answers.items() if answer not in (None, False)}
        merged = (_load(mapping) if mapping is not None else {}) | given
        for name in merged.keys() & {*CHOICES, "missing_codes"}:
            merged[name] = _checked(name, merged[name])
        return cls(**merged)

    def to_json(self) -> str:
        """The file that `--mapping` reads. Leaving exams out is decided anew each time."""
        saved = {name: value for name, value in asdict(self).items() if value}
        saved.pop("skip_bad", None)
        content = {"periolens_mapping": MAPPING_VERSION} | saved
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


class QuestionError(InputError):
    """The file cannot be read until `option` is given. `question` words this for a page."""

    option: str
    question: str

    @classmethod
    def about(cls, option: str, file: str, finding: str, question: str) -> "QuestionError":
        error = cls(f"{file}: {finding} {question} Say so with {usage(option)}.")
        error.option, error.question = option, f"{finding} {question}"
        return error


def usage(option: str) -> str:
    """`--numbering universal|fdi`."""
    return f"--{option.replace('_', '-')} {'|'.join(CHOICES[option])}"


def _checked(name: str, answer: Any) -> str:
    parts = answer if isinstance(answer, list | tuple | set) else str(answer).split(",")
    words = [str(part).strip().lower() for part in parts]
    if name == "missing_codes":
        if bad := [word for word in words if measurement(word.split("=")[-1]) is None]:
            raise InputError(f"'{bad[0]}' is not a code. Give numbers, such as 99,999 or rec=-1.")
        return ",".join(words)
    for choice in CHOICES[name]:
        if sorted(words) == sorted(choice.split(",")):
            return choice
    raise InputError(f"'{answer}' is not one of the choices: {usage(name)}.")


def is_mapping(source: Source) -> bool:
    """Whether one of some uploaded files is a saved mapping, and not a table."""
    if not str(getattr(source, "name", source)).lower().endswith(".json"):
        return False
    with files_of(source)[0].open() as stream:
        return b'"periolens_mapping"' in stream.read(1 << 20)


def _load(source: Source) -> dict[str, Any]:
    file = files_of(source)[0]
    try:
        saved = json.loads(file.read())
    except ValueError as error:
        raise InputError(f"{file.name} is not a saved mapping: {error}.") from error
    if not isinstance(saved, dict) or saved.pop("periolens_mapping", None) != MAPPING_VERSION:
        raise InputError(
            f"{file.name} is not a mapping that this version of Periolens reads. "
            "Make one with `periolens mapping FILE`, or save one from the dashboard."
        )
    known = [entry.name for entry in fields(Options) if entry.name != "skip_bad"]
    if unknown := sorted(saved.keys() - set(known)):
        raise InputError(f"{file.name}: '{unknown[0]}' is not one of {', '.join(known)}.")
    columns = saved.get("columns", {})
    if not (isinstance(columns, dict) and all(isinstance(to, str) for to in columns.values())):
        raise InputError(f'{file.name}: write "columns" as {{"PPD MB": "pd_mb"}}.')
    return {name: answer for name, answer in saved.items() if answer is not None}
