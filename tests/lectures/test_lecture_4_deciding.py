"""The claims of the fourth lecture that none of its outputs shows."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from helpers.panels.controls import SEEDS
from helpers.panels.costs import tunings
from helpers.panels.datasets import loans_as_numbers, logistic_regression


def cross_validated(model, seed):
    """The cost, accuracy and widened interval of the saving, for a threshold of 1/6."""
    X, bad = loans_as_numbers()
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    refused = cross_val_predict(model, X, bad, cv=folds, method="predict_proba")[:, 1] > 1 / 6
    costs = 5 * (bad & ~refused) + (~bad & refused)
    savings = ~bad - costs
    interval = stats.t.interval(0.95, 999, savings.mean(), 1.5 * stats.sem(savings))
    return costs.mean(), np.mean(refused == bad), interval


def test_the_arithmetic():
    assert (5 * 183, 5 * 183 + 112, 700 / 1000) == (915, 1027, 0.7)
    assert (5 * 25 / 100, 75 / 100, 1 / (1 + 1)) == (1.25, 0.75, 0.5)
    assert round(0.700 - 0.596, 3) == 0.104
    assert expit(3 * logit([0.2, 0.8])).round(2).tolist() == [0.02, 0.98]


def test_the_mistakes_at_each_threshold_and_the_first_bin():
    X, bad = loans_as_numbers()
    train, rest = train_test_split(np.arange(1000), train_size=500, stratify=bad, random_state=1)
    valid, _ = train_test_split(rest, train_size=250, stratify=bad[rest], random_state=1)
    p = logistic_regression().fit(X[train], bad[train]).predict_proba(X[valid])[:, 1]
    assert confusion_matrix(bad[valid], p > 0.5).tolist() == [[151, 24], [43, 32]]
    assert confusion_matrix(bad[valid], p > 1 / 6).tolist() == [[104, 71], [14, 61]]
    assert np.mean([p, bad[valid]], axis=1, where=p <= 0.2).round(2).tolist() == [0.07, 0.14]


def test_the_model_saves_at_a_cost_of_5_and_not_at_20():
    usual, dear = tunings(5, seed=1), tunings(20, seed=1)
    assert (usual.thresholds.min(), usual.thresholds.max()) == (0.03, 0.24)
    assert np.all(np.sum(usual.costs < 0.7, axis=0) > 15)
    assert dear.costs.mean(axis=0)[1:] == pytest.approx([0.724, 0.846], abs=5e-4)
    assert dear.costs[0, 1] == dear.costs[:, 1].max()
    assert dear.thresholds[0] == 0.06 > dear.thresholds[1:].max()
    assert dear.costs[dear.thresholds == 0, :2] == pytest.approx(np.full((4, 2), 0.7))


def test_the_safest_loans_are_riskier_than_the_model_says():
    X, bad = loans_as_numbers()
    safest = []
    for seed in SEEDS:
        train, rest = train_test_split(range(1000), train_size=500, stratify=bad, random_state=seed)
        _, test = train_test_split(rest, train_size=250, stratify=bad[rest], random_state=seed)
        p = logistic_regression().fit(X[train], bad[train]).predict_proba(X[test])[:, 1]
        safest.extend(np.c_[p, bad[test]][p <= 1 / 21])
    assert np.mean(safest, axis=0).round(2).tolist() == [0.02, 0.08]


def test_the_banks_answer():
    cost, accuracy, interval = cross_validated(logistic_regression(), seed=1)
    assert (cost, 0.7 - cost) == pytest.approx((0.575, 0.125)) and round(accuracy, 2) == 0.63
    assert interval == pytest.approx((0.006, 0.244), abs=5e-4)


@pytest.mark.slow
def test_the_saving_is_clear_of_zero_for_19_of_20_seeds():
    assert sum(cross_validated(logistic_regression(), seed)[2][0] > 0 for seed in SEEDS) == 19
