"""The claims of the second lecture that none of its outputs shows."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import cross_val_predict
from statsmodels.stats.proportion import proportion_confint

from helpers import C45Classifier, WekaKFold, load
from helpers.panels.controls import SEEDS
from helpers.panels.variance import coverage, misses


def interval(right, rows):
    """Wilson's, on the effective sample size of ten folds."""
    return proportion_confint(right / (1 + 10 / 9), rows / (1 + 10 / 9), method="wilson")


def test_the_trees_counts_at_three_thresholds_and_its_roc_curve():
    X = load("credit")
    is_bad = X.pop("class") == "bad"
    folds = WekaKFold(10, seed=1)
    p_bad = cross_val_predict(C45Classifier(), X, is_bad, cv=folds, method="predict_proba")[:, 1]
    counts = {at: confusion_matrix(is_bad, p_bad > at).tolist() for at in (0.2, 0.5, 0.8)}
    assert counts == {
        0.2: [[470, 230], [114, 186]],
        0.5: [[588, 112], [183, 117]],
        0.8: [[638, 62], [234, 66]],
    }
    assert (588 + 117) / 1000 == 0.705 and (470 + 186) / 1000 == 0.656
    assert round(roc_auc_score(is_bad, p_bad), 2) == 0.64
    # The curve is below the diagonal where a larger share of bad loans than of good is unflagged.
    assert np.mean(p_bad[is_bad] == 0) > np.mean(p_bad[~is_bad] == 0)
    assert np.mean(~is_bad[p_bad == 1]) > 0.4  # often sure and wrong


def test_the_table_for_the_bank():
    assert interval(705, 1000) == pytest.approx((0.66, 0.74), abs=0.005)
    assert interval(117, 300) == pytest.approx((0.31, 0.47), abs=0.005)
    assert interval(117, 229) == pytest.approx((0.42, 0.60), abs=0.005)


def test_the_interval_of_the_best_of_the_ten_seeds_contains_the_baseline_too():
    assert interval(723, 1000)[0] < 0.7


def test_the_worked_example():
    assert round(8 / (8 + 99), 3) == 0.075 and round(400 / (400 + 50), 2) == 0.89


@pytest.mark.slow
def test_repeats_gain_a_tenth_of_a_point_and_more_patients_gain_more_at_every_seed():
    def error(repeats, rows, seed):
        return misses(10, repeats, rows, seed).typical[-1]

    once, repeated, doubled = np.transpose(
        [(error(1, 768, seed), error(20, 768, seed), error(20, 1536, seed)) for seed in SEEDS]
    )
    assert np.mean(once - repeated) == pytest.approx(0.1, abs=0.05)
    assert (repeated - doubled > np.abs(once - repeated)).all()


@pytest.mark.slow
def test_only_the_interval_from_the_rows_keeps_its_promise_at_every_seed():
    for seed in SEEDS:
        assert coverage("t over seeds", "64 cells", 10, 10, seed).held.sum() < 30
        assert coverage("effective rows", "64 cells", 10, 10, seed).held.sum() > 90
