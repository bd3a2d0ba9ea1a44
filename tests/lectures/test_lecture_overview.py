"""The claims of the overview lecture that none of its outputs shows."""

from functools import cache

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats.proportion import proportion_confint

from helpers.panels.controls import SEEDS
from helpers.panels.leakage import selection
from helpers.panels.overfitting import boundary_panel
from helpers.panels.variance import misses
from tests.notebook_files import read

WITH_MEDICINE, WITHOUT = 4, 3  # how many of the columns the tree gets


@cache
def patients(rows, seed):
    """From the lecture's own simulator."""
    (cell,) = (cell for cell in read("lecture_overview").cells if "def patients" in cell.source)
    names = {"np": np, "expit": expit, "DecisionTreeClassifier": DecisionTreeClassifier}
    exec(cell.source, names)
    return names["patients"](rows, seed)


def tree():
    return DecisionTreeClassifier(random_state=0)


def cross_validated(columns, seed=1):
    X, y = patients(1000, seed)
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    return y, cross_val_predict(tree(), X[:, :columns], y, cv=folds)


def on_arrival(columns, seed=1):
    (X, y), (X_new, y_new) = patients(1000, seed), patients(100_000, 0)
    no_medicine = X_new * [1, 1, 1, 0]
    return y_new, tree().fit(X[:, :columns], y).predict(no_medicine[:, :columns])


def test_the_tree_gets_every_training_row_and_242_of_250_test_rows():
    X, y = patients(1000, 1)
    assert y.sum() == 111 and tree().fit(X, y).score(X, y) == 1
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=1)
    right = tree().fit(X_train, y_train).predict(X_test) == y_test
    assert (right.sum(), len(right)) == (242, 250)


@pytest.mark.parametrize("rows", [100, 400])
def test_about_95_in_100_scores_are_within_the_margin(rows):
    right = np.arange(rows + 1)
    near = np.abs(right / rows - 0.8) <= 1.96 * np.sqrt(0.8 * 0.2 / rows)
    assert binom.pmf(right[near], rows, 0.8).sum() == pytest.approx(0.95, abs=0.015)


def test_the_worked_example():
    assert confusion_matrix(*cross_validated(WITH_MEDICINE)).tolist() == [[871, 18], [16, 95]]
    assert round(95 / 111, 2) == 0.86 and round(95 / 113, 2) == 0.84


def test_missing_70_more_of_10000_people_costs_under_a_point():
    assert round(100 * (8910 + 80) / 10_000 - 100 * (8910 + 10) / 10_000, 1) == 0.7


def test_the_report_without_the_medicine_column():
    assert confusion_matrix(*cross_validated(WITHOUT)).tolist() == [[818, 71], [74, 37]]
    counts = np.array([(818 + 37, 1000), (37, 111), (37, 108)])  # accuracy, recall, precision
    assert (100 * counts[:, 0] / counts[:, 1]).round(1).tolist() == [85.5, 33.3, 34.3]
    ends = np.transpose(proportion_confint(*counts.T / (1 + 10 / 9), method="wilson"))
    assert (100 * ends).round().tolist() == [[82, 88], [22, 47], [23, 48]]


def test_in_real_use_the_leaky_tree_finds_almost_nobody_and_is_as_accurate_as_the_baseline():
    actual, predicted = on_arrival(WITH_MEDICINE)
    assert round(recall_score(actual, predicted), 2) == 0.02
    assert round(np.mean(actual == predicted), 2) == round(np.mean(actual == 0), 2) == 0.89
    assert round(recall_score(*on_arrival(WITHOUT)), 2) == 0.33


def test_wrong_labels_barely_move_the_deep_trees_training_error_at_every_seed():
    panel = boundary_panel()
    runs = [panel.compute(depth=12, noise=0.15, rows=400, seed=seed) for seed in SEEDS]
    training, test = np.transpose([run.errors for run in runs])
    assert training.max() <= 0.02 and test.min() > 0.23


def test_selecting_first_scores_over_75_at_every_seed_and_the_pipeline_about_50():
    leaky, honest = selection(features=1000, rows=100, folds=10, seed=1).every_seed.T
    assert leaky.min() > 0.75 and leaky.mean() == pytest.approx(0.85, abs=0.02)
    assert honest.mean() == pytest.approx(0.5, abs=0.03) and np.sum(honest > 0.7) == 1


@pytest.mark.slow
def test_the_clinics_story_holds_for_other_samples():
    def recalls(how, columns):
        return np.array([recall_score(*how(columns, seed)) for seed in SEEDS])

    assert recalls(cross_validated, WITH_MEDICINE).min() > 0.7
    assert recalls(on_arrival, WITH_MEDICINE).max() < 0.15
    errors = recalls(cross_validated, WITHOUT) - recalls(on_arrival, WITHOUT)
    assert abs(errors.mean()) < 0.03 and np.mean(np.abs(errors) >= 0.05) >= 0.3


@pytest.mark.slow
def test_twenty_repeats_never_lower_the_typical_error_by_a_fifth():
    for seed in SEEDS:
        *_, once, repeated = misses(folds=10, repeats=20, rows=768, seed=seed).typical
        assert repeated > 0.8 * once
