"""What every command that fits a model does with a table as people really keep them."""

import json

import numpy as np
import pandas as pd
import pytest

TREE = "fit tree FILE --patient id --predictors depth,clinic --folds 0 --bootstraps 0 --outcome"


@pytest.fixture
def run(cli, tmp_path):
    random = np.random.default_rng(0)
    is_lost = random.random(120) < 0.4
    table = {
        "id": np.arange(120) // 3,
        "depth": (random.normal(3 + 2 * is_lost)).round(),
        "lost": is_lost.astype(int),
        "fate": np.where(is_lost, "gone", "kept"),
        "clinic": "north",
        "count": random.poisson(2, 120),
    }
    path = tmp_path / "teeth.csv"
    pd.DataFrame(table).to_csv(path, index=False)
    written = path.read_bytes()
    yield lambda command: cli(*(path if word == "FILE" else word for word in command.split()))
    assert path.read_bytes() == written


@pytest.mark.parametrize(
    "command",
    [
        "fit lca FILE --classes 1 --items lost --save FILE",
        f"{TREE} lost --save FILE",
        "fit counts FILE --model nb --formula count~depth --predict FILE -o FILE",
    ],
)
def test_an_input_is_never_overwritten(run, command):
    outcome = run(command)
    assert (outcome.status, outcome.out) == (2, "")
    assert "Name another file" in outcome.err


@pytest.mark.parametrize(
    "command",
    [
        TREE + " {}",
        "compare FILE --predictors depth --methods logit --outcome {}",
        "fit floor-ceiling FILE --formula {}~depth",
    ],
)
def test_an_outcome_in_words_needs_its_event_and_then_equals_ones_and_zeros(run, command):
    assert "which of gone and kept is the event" in run(command.format("fate")).err
    in_words = run(command.format("fate") + " --event gone --json")
    assert json.loads(in_words.out) == json.loads(run(command.format("lost") + " --json").out)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (f"{TREE} lost", "of no use: clinic"),
        ("fit lca FILE --classes 2", "Give --count count"),
        ("fit counts FILE --model nb --formula count~depth|lost --json", "are not used"),
    ],
)
def test_a_column_that_cannot_play_its_part_is_named(run, command, said):
    assert said in run(command).err
