"""The claims of the first lecture that none of its outputs shows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats.proportion import proportion_confint

from helpers import load
from helpers.panels.comparing import curse
from helpers.panels.controls import SEEDS
from helpers.panels.overfitting import curve_panel


def test_the_bank_has_1000_loans_with_20_features_and_700_are_good():
    credit = load("credit")
    assert credit.shape == (1000, 21) and (credit["class"] == "good").sum() == 700


def test_the_worked_example():
    assert round(254 / 340, 3) == 0.747 and round(1 - 254 / 340, 3) == 0.253
    assert round(100 * 254 / 340, 1) == 74.7
    assert round(0.747 * 0.253, 3) == 0.189 and round(0.189 / 340, 6) == 0.000556
    assert round(0.000556**0.5, 4) == 0.0236 and round(1.96 * 0.0236, 3) == 0.046
    assert proportion_confint(254, 340) == pytest.approx((0.701, 0.793), abs=5e-4)
    assert round(100 * 1.96 * (0.75 * 0.25 / 100) ** 0.5, 1) == 8.5
    assert round(100 * 1.96 * 0.0236, 1) == 4.6


def test_the_last_interval_is_wilsons():
    assert proportion_confint(134, 200, method="wilson") == pytest.approx((0.602, 0.731), abs=5e-4)


def test_500_rows_cure_degree_12_and_not_the_line_at_every_seed():
    def errors(degree, seed):
        return curve_panel().compute(degree=degree, noise=0.3, rows=500, seed=seed).errors

    assert np.array([errors(12, seed) for seed in SEEDS]) == pytest.approx(0.3, abs=0.04)
    assert np.min([errors(1, seed) for seed in SEEDS]) > 0.45


def test_degree_12_predicts_24_at_the_edge_and_500_rows_level_the_degrees_from_3():
    assert round(curve_panel().compute(degree=12, noise=0.3, rows=30, seed=1).model(1)) == 24
    errors = curve_panel().compute(degree=12, noise=0.3, rows=500, seed=1).fits.errors
    assert np.ptp(errors[2:, 1]) < 0.01


def test_seed_1_is_lucky_and_on_average_the_small_tree_is_level_with_the_baseline():
    credit = load("credit")
    X, y = pd.get_dummies(credit.drop(columns="class")).to_numpy(float), credit["class"].to_numpy()

    def scores(seed, depth=3):
        X_a, X_b, y_a, y_b = train_test_split(X, y, test_size=0.34, random_state=seed)
        tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X_a, y_a)
        return 100 * np.array([tree.score(X_b, y_b), np.mean(y_b == "good")])

    every = np.array([scores(seed) for seed in SEEDS])
    assert every[:, 0].argmax() == 0
    assert every.mean(axis=0) == pytest.approx((69.6, 69.4), abs=0.05)
    assert scores(1, depth=None) == pytest.approx((67.1, 72.6), abs=0.05)


def test_one_models_score_is_too_low_for_half_of_the_seeds_and_the_best_of_28_for_one():
    one, many = (curse(candidates, rows=100, folds=5, seed=1) for candidates in (1, 28))
    assert (one.misses < 0).sum() == 10 and (many.misses < 0).sum() == 1
    assert many.contest.winner != many.contest.truths.argmax()
