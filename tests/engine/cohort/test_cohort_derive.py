import io

import numpy as np
import pandas as pd
import pytest

from periolens.assessment.scores import score
from periolens.cohort import derive, tables
from periolens.cohort.group import select
from periolens.cohort.study import Study
from periolens.errors import InputError
from periolens.exam import Exams
from periolens.figures import cohort as figures
from periolens.figures.class_profiles import tooth_item_heatmap
from periolens.profiles.items import INDICES, ppc_items, tpc_items
from periolens.profiles.model import RECONSTRUCTION
from periolens.profiles.simulate import simulate
from tests.engine.cohort.cohorts import group_of, healthy, severe
from tests.mouths import TEETH, mouth, without


@pytest.fixture(scope="module")
def whole():
    return Exams.concat([simulate(n, ppc) for n, ppc in ((120, "A"), (60, "F"), (60, "G"))])


@pytest.fixture(scope="module")
def group(whole):
    return select(Study.of(whole.with_findings(gi=np.nan, info=pd.DataFrame(index=range(240)))))


@pytest.fixture(scope="module")
def found(group):
    return derive.derive(derive.sample_of(group, "PPC"), [2, 3], n_starts=4)


def test_the_classes_that_were_drawn_are_found_and_matched(found):
    best = derive.best_by_bic(found)
    assert best.model.class_names == ("near A", "near F", "near G")
    assert best.model.shares == pytest.approx([0.5, 0.25, 0.25], abs=0.04)
    assert best.crossing.sum() == 240
    assert [row.label for row in derive.counts_table(found).rows] == [
        "2 classes",
        "3 classes, lowest BIC",
    ]


def test_an_index_that_was_never_recorded_moves_nothing(found, group, whole):
    (teeth,) = derive.derive(derive.sample_of(group, "TPC"), [3], n_starts=2)
    for model, items in ((found[1].model, ppc_items), (teeth.model, tpc_items)):
        with_gi, lacking = (model.posterior(items(whole, left)) for left in ((), ("gi",)))
        np.testing.assert_allclose(with_gi, lacking, atol=1e-12)
        assert model.usual_source("gi") == derive.NEVER_RECORDED
        assert model.usual_source("bop").startswith("fitted to")


def test_a_saved_model_keeps_its_name_and_is_never_set_beside_the_paper(found, whole):
    model = found[1].named("  Elm  Street ")
    file = io.BytesIO(model.to_csv().encode())
    file.name = "model.csv"
    loaded = type(model).from_csv(file)
    assert (loaded.version, loaded.letters) == (model.version, ("1", "2", "3"))
    assert score(whole, model=loaded).to_frame()["model"].str.startswith("Elm Street (").all()
    group = select(Study.of(whole, loaded))
    assert "PPC model: Elm Street." in group.facts()
    for table in (tables.shares_table(group), *tables.main_tables(group), tables.table_4(group)[0]):
        assert not any(row.paper for row in table.rows)


def test_a_models_name_is_no_formula_in_a_spreadsheet(found):
    file = io.BytesIO(found[0].named("=1+1").to_csv().encode())
    file.name = "model.csv"
    assert b",'=1+1," in file.getvalue()
    assert type(found[0].model).from_csv(file).name == "=1+1"


def test_a_model_of_simulated_mouths_says_so_under_any_name(whole, found):
    (derived,) = derive.derive(
        derive.sample_of(select(Study.of(whole[:50])), "PPC"), [2], n_starts=1
    )
    assert derived.named("Ours").usual_source("pd") == "fitted to 50 mouths. Simulated exams."
    assert found[0].model.usual_source("pd") == "fitted to 240 mouths"


@pytest.mark.parametrize("name", ["", RECONSTRUCTION])
def test_a_derived_model_needs_its_own_name(found, name):
    with pytest.raises(InputError, match="name of its own"):
        found[0].named(name)


def test_from_the_shipped_model_no_new_mouth_is_impossible():
    group = group_of(*[healthy()] * 40, *[severe()] * 40)
    (derived,) = derive.derive(derive.sample_of(group, "PPC"))
    assert len(derived.model.letters) == 7
    assert not derived.model.has_paper_classes
    assert (score(simulate(50), model=derived.model).ppc >= 0).all()
    assert derive.match_table(derived).rows[0].cells[0] == "40 (100.0%)"


def test_survey_weights_reach_the_fit():
    group = group_of(*[healthy(w=3)] * 50, *[severe(w=1)] * 50, weight="w")
    (derived,) = derive.derive(derive.sample_of(group, "PPC"), [2], n_starts=2)
    assert derived.model.shares == pytest.approx([0.75, 0.25], abs=0.005)
    assert derived.model.probabilities[:, INDICES.index("pd"), 2] == pytest.approx([0, 1], abs=0.03)


def test_too_few_mouths_are_refused():
    with pytest.raises(InputError, match="at least 70 mouths, and there are 2"):
        derive.derive(derive.sample_of(group_of(healthy(), severe()), "PPC"))


def test_a_class_that_straddles_two_shipped_ones_says_so():
    few_teeth = mouth(status=without(*TEETH[:18], *TEETH[24:]))
    group = group_of(*[healthy()] * 18, *[few_teeth] * 12, *[severe()] * 30)
    (derived,) = derive.derive(derive.sample_of(group, "PPC"), [2], n_starts=4)
    assert derived.model.class_names == ("mixed A/F", "near G")


def test_figures_show_no_number_for_what_was_never_recorded(found, group):
    assert "gi" not in derive.fitted_indices(found[1].model)
    assert np.isnan(figures.derived_figure(found[1].model, "gi").data[0].z).all()
    (teeth,) = derive.derive(derive.sample_of(group, "TPC"))
    cells = tooth_item_heatmap(teeth.model).data[0]
    assert set(cells.text[cells.y.index("Gingival index ≥ 1")]) == {"not recorded"}
    assert cells.text[cells.y.index("Plaque index ≥ 1")][0].isdigit()
    titles = figures.responses_figure(group, 0).layout.yaxis.ticktext
    assert titles[-1] == "<b>Gingival index ≥ 1</b><br><i>not recorded</i>"
