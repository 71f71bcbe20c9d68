from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from periolens.errors import InputError
from periolens_cli.options import AsJson, assignments, names
from periolens_cli.output import notice, print_json, print_table

if TYPE_CHECKING:
    from periolens.latent.diagnosis import Diagnosis
    from periolens.latent.model import ClassModel


def run(
    model: Annotated[
        str,
        typer.Argument(help="A saved model, or periodontal, caries, infarction or wheeze."),
    ],
    findings: Annotated[
        list[str] | None, typer.Argument(help="Such as q_wave=0 history=1.", show_default=False)
    ] = None,
    prevalence: Annotated[
        float | None, typer.Option(help="The target class's share among your patients, 0 to 1.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(help="The class of interest, by name or number from 1.")
    ] = None,
    patterns: Annotated[
        str | None,
        typer.Option(help="Also list every pattern of these indicators (a,b), or of all (all)."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Diagnose one person by Bayes' theorem, from whichever indicators are known."""
    from periolens.latent.diagnosis import diagnose

    chosen = _load(model)
    if target is not None:
        chosen = replace(chosen, target=chosen.find_class(target))
    if prevalence is not None:
        chosen = chosen.with_prevalence(prevalence)
    diagnosis = diagnose(chosen, assignments(findings or [], "history=1"))
    tables = {} if patterns is None else _tables(chosen, patterns, as_words=not as_json)
    summary = diagnosis.summary()
    if as_json:
        print_json(summary | tables)
    else:
        _print(diagnosis)
        for title, rows in tables.items():
            _print_rows(title.replace("_", " ").capitalize(), rows)
        if tables and (chosen.smoothed().probabilities[chosen.probabilities == 0] > 0).any():
            notice(f"A figure of exactly 0 or 1 comes from {chosen.n:,.0f} cases: no certainty.")
    for text in summary["notices"]:
        notice(text)


def _load(model: str) -> "ClassModel":
    from periolens.latent.builtin import EXAMPLES, builtin_model
    from periolens.latent.saving import load

    if Path(model).exists():
        return load(model)
    if model in EXAMPLES:
        return builtin_model(model)
    raise InputError(f"There is no file {model}. The built-in models: {', '.join(EXAMPLES)}.")


def _tables(
    model: "ClassModel", typed: str, *, as_words: bool
) -> dict[str, list[dict[str, object]]]:
    from periolens.latent.displays import accuracy, patterns

    found = patterns(model, [] if typed == "all" else names(typed))
    shown = [
        ", ".join(f"{name}={level}" for name, level in row.items())
        for row in found.levels().to_dict("records")
    ]
    calls = found.calls().rename(columns={"target": "target_probability"})
    if as_words:  # An estimate of exactly 0 or 1 must not read as a certainty.
        calls = calls.assign(target_probability=found.texts(model.target), error=found.texts())
    frames = {
        "accuracy": accuracy(model),
        "patterns": calls.assign(pattern=shown)[["pattern", *calls]],
        "counting_rules": found.counting_rules(),
    }
    unknown = {float("nan"): None, float("inf"): None}
    return {name: frame.replace(unknown).to_dict("records") for name, frame in frames.items()}


def _print_rows(title: str, rows: list[dict[str, object]]) -> None:
    def text(cell: object) -> str:
        return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)

    if rows:
        print_table(title, list(rows[0]), [list(map(text, row.values())) for row in rows])


def _print(diagnosis: "Diagnosis") -> None:
    from periolens.latent.diagnosis import ratio_text

    model = diagnosis.model
    people, showing = diagnosis.cautious.per_thousand
    print_table(
        f"Most probable: {diagnosis.call_name}. Chance that this is wrong: {diagnosis.error_text}."
        if diagnosis.probabilities is not None
        else "No diagnosis: the model makes these findings impossible.",
        ["Class", "Prior", "Probability", "Of 1,000 people", "With these findings"],
        [
            [name, f"{prior:.1%}", diagnosis.probability_text(k), f"{n:.0f}", f"{showing[k]:.1f}"]
            for k, (name, prior, n) in enumerate(
                zip(model.classes, diagnosis.prior, people, strict=True)
            )
        ],
    )
    if ratios := diagnosis.cautious.likelihood_ratios:
        together = (
            [("all together", diagnosis.cautious.likelihood_ratio)] if len(ratios) > 1 else []
        )
        print_table(
            f"Evidence for {model.classes[model.target]}",
            ["Finding", "Likelihood ratio"],
            [[name, ratio_text(ratio)] for name, ratio in [*ratios.items(), *together]],
        )
    if best := list(diagnosis.next_indicators.items())[:10]:
        rows = [[name, f"{bits:.3f}"] for name, bits in best]
        print_table("What to find out next", ["Indicator", "Expected bits"], rows)
