"""The statistics, on data whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from pytest import approx
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from periolens import fit_tree
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.simulation import simulate_follow_up
from periolens.trees.follow_up import Columns, read_sample
from periolens.trees.growing import Settings, grow
from periolens.trees.instability import log_p_of_maximum
from periolens.trees.mixed import fit_mixed_model
from periolens.trees.predictors import Predictor
from periolens.trees.splitting import Candidate, Ranked, Teeth

pytestmark = pytest.mark.filterwarnings("ignore::periolens.trees.result.TreeWarning")
INPUTS = ["bone_loss", "furcation", "abutment", "age", "diabetes"]


def noise(seed, patients=80):
    """Losses cluster in mouths, and so do some of the predictors, but nothing predicts."""
    random = np.random.default_rng(seed)
    patient = np.repeat(np.arange(patients), 20)
    n = len(patient)
    return pd.DataFrame(
        {
            "patient": patient,
            "lost": random.random(n) < expit(-2.5 + 1.2 * random.normal(size=patients)[patient]),
            "many": random.normal(size=n),
            "two": random.random(n) < 0.4,
            "clustered": random.normal(size=n) + random.normal(size=patients)[patient],
            "age": random.integers(25, 75, patients)[patient],
            "diabetes": (random.random(patients) < 0.2)[patient],
        }
    )


def test_pure_noise_stays_one_leaf_about_95_times_in_100():
    names = list(noise(0).columns[2:])
    trees = [fit_tree(noise(seed), "lost", "patient", names).tree for seed in range(250)]
    assert 0.92 <= np.mean([len(tree.leaves) == 1 for tree in trees]) <= 0.99


def test_selection_does_not_let_a_lucky_predictor_through():
    names = list(noise(0).columns[2:])
    lucky = next(
        teeth
        for teeth in map(noise, range(200))
        if fit_tree(teeth, "lost", "patient", ["many"]).tree.forks
        and not fit_tree(teeth, "lost", "patient", names).tree.forks
    )
    sample, _ = read_sample(lucky, Columns("lost", "patient"), list(map(Predictor, names)))
    assert not grow(sample.only(["many"]), Settings()).tree.forks


@pytest.mark.parametrize(("teeth_each", "lowest", "highest"), [(1, 0, 0), (2, 0.3, 3)])
def test_few_teeth_a_patient_do_not_inflate_the_variance(teeth_each, lowest, highest):
    teeth = noise(0, patients=2000).groupby("patient").head(teeth_each)
    fit = fit_tree(teeth, "lost", "patient", ["two"])
    assert lowest <= fit.patient_variance <= highest
    assert fit.notices == ()


def test_a_predictor_with_many_values_is_not_favoured():
    roots = [
        fit_tree(noise(seed, 30), "lost", "patient", ["many", "two"], alpha=0.5, max_depth=1)
        for seed in range(200)
    ]
    chosen = [fit.tree.root.predictor for fit in roots if fit.tree.forks]
    assert 0.33 < chosen.count("many") / len(chosen) < 0.67


def test_the_published_tree_is_recovered():
    teeth = simulate_follow_up(4000, seed=2)
    fit = fit_tree(teeth, "lost", "patient", [*INPUTS, "smoking", "vertical_defect"])
    assert (fit.tree.place(teeth).leaf == PUBLISHED.place(teeth).leaf).all()
    assert fit.leaves.risk.tolist() == approx([leaf.risk for leaf in PUBLISHED.leaves], rel=0.12)
    assert fit.patient_variance == approx(1, abs=0.15)
    assert expit(fit.log_odds[-1]) < 0.75 * fit.leaves.risk.iloc[-1]


def test_heavy_dropout_does_not_bias_the_risks():
    teeth = simulate_follow_up(2500, dropout=0.8, seed=1)
    fit = fit_tree(teeth, "lost", "patient", INPUTS, follow_up="years", horizon=10)
    truth = PUBLISHED.predict(teeth)
    by_group = pd.Series(fit.predict(teeth)).groupby(truth).mean()
    assert by_group.tolist() == approx(by_group.index.tolist(), rel=0.2)
    assert fit.predict(teeth).mean() == approx(truth.mean(), rel=0.06)
    assert teeth.lost.mean() < 0.7 * truth.mean()


def test_quadrature_reaches_the_integrated_likelihood():
    teeth = noise(1, patients=25)
    leaf, lost = teeth.two.to_numpy(int), teeth.lost.to_numpy(float)
    patient = teeth.patient.to_numpy()
    model = fit_mixed_model(leaf, patient, lost, np.ones(len(lost)), quadrature_points=25)

    def integrated(log_odds, sd):
        def mouth(effect, rows):
            linear = (2 * lost[rows] - 1) * (log_odds[leaf[rows]] + sd * effect)
            return expit(linear).prod() * norm._pdf(effect)

        return sum(np.log(quad(mouth, -8, 8, (patient == j,), epsabs=0)[0]) for j in range(25))

    assert model.log_likelihood == approx(integrated(model.log_odds, model.patient_sd), abs=1e-5)
    for step in (-0.02, 0.02):
        assert integrated(model.log_odds, model.patient_sd + step) < model.log_likelihood
        assert integrated(model.log_odds + step, model.patient_sd) < model.log_likelihood


@pytest.mark.parametrize("position", [[0.5], [0.1, 0.3, 0.85], np.linspace(0.1, 0.9, 200)])
def test_the_tail_of_the_maximum_matches_simulated_bridges(position):
    position = np.array(position)
    steps = np.sqrt(np.diff([0, *position, 1]))
    walk = (np.random.default_rng(0).normal(size=(40_000, len(steps))) * steps).cumsum(axis=1)
    bridge = walk[:, :-1] - position * walk[:, -1:]
    exceeded = (bridge**2 / (position * (1 - position))).max(axis=1) > 7
    assert np.exp(log_p_of_maximum(7, position)) == approx(exceeded.mean(), rel=0.17)


@pytest.mark.parametrize("seed", range(5))
def test_the_cut_is_the_likeliest_of_all(seed):
    random = np.random.default_rng(seed)
    value, offset = random.integers(0, 60, 500), random.normal(size=500)
    lost = random.random(500) < expit(-2.5 + value / 30 + offset)
    node = Teeth(lost.astype(float), np.ones(500), np.exp(offset))
    ranked = Ranked(Predictor("x"), np.arange(60), value, of_patient=False)
    fits = {
        cut: node.log_likelihood(value <= cut) + node.log_likelihood(value > cut)
        for cut in np.unique(value)
        if 10 <= (value <= cut).sum() <= 490
    }
    assert Candidate(ranked, np.arange(500), node, 10).best_cut()[0][-1] == max(fits, key=fits.get)


def test_leaf_intervals_cover_the_truth_although_teeth_cluster():
    truth = quad(lambda effect: expit(-2.5 + 1.2 * effect) * norm.pdf(effect), -8, 8)[0]
    fits = [fit_tree(noise(seed), "lost", "patient", ["two"], max_depth=0) for seed in range(150)]
    intervals = np.array([fit.tree.leaves[0].interval for fit in fits])
    assert 0.9 <= ((intervals[:, 0] < truth) & (truth < intervals[:, 1])).mean() <= 0.99


def test_bootstraps_keep_what_matters_by_the_papers_thresholds():
    teeth = simulate_follow_up(250, seed=1)
    names = ["bone_loss", "jaw", "age", "abutment"]
    fit = fit_tree(teeth, "lost", "patient", names, bootstraps=20, max_depth=2)
    table = fit.selection.table.set_index("predictor")
    assert table.level.to_dict() == dict.fromkeys(table.index, "tooth") | {"age": "patient"}
    assert (table.kept == (table.frequency > np.where(table.level == "tooth", 0.5, 0.25))).all()
    assert table.kept["bone_loss"] and not table.kept["jaw"]
    assert table.cut_low["bone_loss"] <= 60 <= table.cut_high["bone_loss"]
    assert set(fit.tree.used) <= set(fit.selection.kept)


def test_cross_validation_is_not_fooled_by_recognising_the_patient():
    teeth = noise(3, patients=150).assign(mouth=lambda rows: rows.patient * 7919 % 1009)
    cv = fit_tree(teeth, "lost", "patient", ["mouth", "age"], folds=5, alpha=0.9).cv
    assert cv.auc == approx(0.5, abs=0.07)


def test_selection_is_repeated_in_each_fold_unless_asked_otherwise():
    teeth, steps = simulate_follow_up(60), []
    common = {"bootstraps": 4, "folds": 2, "progress": lambda done, step: steps.append(done)}
    nested = fit_tree(teeth, "lost", "patient", INPUTS, **common)
    assert steps == sorted(steps) and steps[-1] == approx(1)
    once = fit_tree(teeth, "lost", "patient", INPUTS, **common, select_in_folds=False)
    assert (nested.cv.bootstraps_per_fold, once.cv.bootstraps_per_fold) == (4, 0)
    assert nested.tree.root == once.tree.root


def test_results_do_not_depend_on_the_workers():
    teeth = simulate_follow_up(40)
    alone = fit_tree(teeth, "lost", "patient", INPUTS, bootstraps=6, folds=2)
    with parallel_config("threading"):
        shared = fit_tree(teeth, "lost", "patient", INPUTS, bootstraps=6, folds=2, n_jobs=3)
    assert alone.to_dict() == shared.to_dict()
