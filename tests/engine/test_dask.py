"""A Dask cluster takes the restarts, bootstraps and folds through joblib, with the same results."""

import sys
from types import ModuleType

import numpy as np
import pytest
from joblib import parallel_config

import periolens
from periolens.prognosis.simulation import simulate_follow_up


def restarts():
    random = np.random.default_rng(0)
    items = random.random((2000, 20)) < random.choice([0.2, 0.5, 0.8], (2000, 1))
    return periolens.LatentClassModel(3, n_init=24, random_state=0).fit(items).log_likelihood_


def bootstraps_and_folds():
    teeth = simulate_follow_up(40)
    predictors = list(teeth.columns.drop(["patient", "lost"])[-4:])
    return periolens.fit_tree(teeth, "lost", "patient", predictors, bootstraps=4, folds=2).to_dict()


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    here = "127.0.0.1:0"
    addresses = {"host": "127.0.0.1", "dashboard_address": here, "worker_dashboard_address": here}
    # Streamlit's AppTest leaves its script as __main__, which a new worker would run.
    sys.modules["__main__"] = ModuleType("__main__")
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **addresses) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize("work", [restarts, bootstraps_and_folds])
def test_the_cluster_does_the_work_and_changes_no_result(client, work):
    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks_done()
    with parallel_config("dask", n_jobs=-1):
        on_cluster = work()
    assert tasks_done() > before
    assert on_cluster == work()
