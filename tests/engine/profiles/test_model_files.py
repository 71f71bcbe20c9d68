import numpy as np
import pandas as pd
import pytest

from periolens.errors import InputError
from periolens.profiles.items import INDICES, ppc_items
from periolens.profiles.model import (
    PersonModel,
    ToothModel,
    shipped_person_model,
    shipped_tooth_model,
)
from periolens.profiles.simulate import simulate

COLUMNS = ["class", "index", "tooth", "probability", "source"]


@pytest.mark.parametrize("model", [shipped_person_model(), shipped_tooth_model()])
def test_a_model_reads_back_as_it_was_written(model, tmp_path):
    (tmp_path / "m.csv").write_text(model.to_csv())
    loaded = type(model).from_csv(tmp_path / "m.csv")
    assert (loaded.version, loaded.class_names) == (model.version, model.class_names)
    assert loaded.is_reconstruction
    assert np.array_equal(loaded.sources, model.sources)


def test_the_five_columns_in_any_row_order_are_the_papers_classes():
    shipped = shipped_person_model()
    loaded = PersonModel.from_frame(shipped.to_frame()[COLUMNS].sample(frac=1, random_state=0), "x")
    assert (loaded.name, loaded.is_reconstruction, loaded.has_paper_classes) == ("x", False, True)
    assert loaded.version == shipped.version


def test_an_edited_export_has_another_version():
    frame = shipped_person_model().to_frame()
    frame.loc[100, "probability"] = 0.123
    assert PersonModel.from_frame(frame).version != shipped_person_model().version


def test_a_model_may_have_its_own_classes(tmp_path):
    rows = [("01", "share", None, 0.75), ("02", "share", None, 0.25)]
    for letter, chance in (("01", 0.5), ("02", 0.8)):
        rows += [(letter, index, tooth, chance) for index in INDICES for tooth in range(1, 33)]
    pd.DataFrame(rows, columns=COLUMNS[:4]).to_csv(tmp_path / "own.csv", index=False)
    model = PersonModel.from_csv(tmp_path / "own.csv")
    items = np.full((7, 32), -1, np.int8)
    items[0, 0] = 1
    assert (model.class_names, model.meanings) == (("Class 01", "Class 02"), ("", ""))
    assert model.posterior(items) == pytest.approx([0.375 / 0.575, 0.2 / 0.575])
    assert model.posterior(ppc_items(simulate(3))).shape == (3, 2)


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (10, "probability", 1.2, "row 12, column probability: '1.2'"),
        (10, "probability", "high", "row 12, column probability: 'high'"),
        (10, "probability", None, "row 12, column probability"),
        (10, "tooth", 48, "Universal 1-32"),
        (10, "tooth", 2.5, "Universal 1-32"),
        (10, "tooth", 3, "An earlier row"),
        (10, "index", "depth", "Use one of share, present"),
        (10, "class", "H", "a row with the index 'share'"),
        (10, "class", None, "Name the class"),
        (0, "probability", 0.9, "shares add up to 1.628"),
        (0, "format_version", 2, "needs an update"),
    ],
)
def test_a_bad_cell_is_named(row, column, value, message):
    frame = shipped_person_model().to_frame().astype(object)
    frame.loc[row, column] = value
    with pytest.raises(InputError, match=f"^m.csv: .*{message}"):
        PersonModel.from_frame(frame, "m.csv")


def test_a_bad_table_is_refused():
    person, tooth = shipped_person_model().to_frame(), shipped_tooth_model().to_frame()
    uneven = tooth.assign(probability=tooth["probability"].mask(tooth.index == 7, 0.1))
    for kind, frame, message in (
        (PersonModel, person.drop(index=8), "class A, index present, tooth 2 has no probability"),
        (PersonModel, pd.concat([person, person[:1]]), "two shares"),
        (PersonModel, person[:0], "2 to 50 classes"),
        (PersonModel, tooth, "no column 'tooth'"),
        (ToothModel, person, "no column 'level'"),
        (ToothModel, uneven, "class A, index ial do not add up"),
    ):
        with pytest.raises(InputError, match=message):
            kind.from_frame(frame)


def test_the_shipped_parameters_cannot_be_changed_by_a_caller():
    with pytest.raises(ValueError, match="read-only"):
        shipped_person_model().probabilities[0] = 0
