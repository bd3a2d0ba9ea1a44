"""The claims of the third lecture that none of its outputs shows."""

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from helpers import load
from helpers.panels.comparing import alarms, curse
from helpers.panels.controls import SEEDS
from helpers.panels.datasets import loans_as_numbers
from helpers.panels.leakage import selection, speaker_rounds


def test_twice_the_folds_leave_the_leak_as_large_at_every_seed():
    ten, twenty = (selection(1000, 100, folds, 1).every_seed for folds in (10, 20))
    assert min(ten[:, 0]) >= 0.8 and twenty[:, 0] == pytest.approx(ten[:, 0], abs=0.05)
    assert min(ten[:, 1]) < 0.5 and max(ten[:, 1]) == pytest.approx(0.72)
    assert ten[:, 1].mean() == pytest.approx(0.5, abs=0.02)


@pytest.mark.slow
def test_four_times_the_patients_still_leave_a_large_leak():
    assert selection(1000, 400, 10, 1).every_seed[:, 0].mean() == pytest.approx(0.70, abs=0.01)


def test_each_speaker_has_six_rows_of_each_vowel_and_new_speakers_are_hard_at_every_seed():
    counts = load("vowel").groupby(["speaker", "class"], observed=True).size().unstack()
    assert counts.shape == (15, 11) and (counts == 6).all(axis=None)
    pooled = [speaker_rounds(5, seed, by_speaker=True).rounds.pooled for seed in SEEDS]
    assert (min(pooled), max(pooled)) == pytest.approx((0.50, 0.56), abs=0.006)


def test_the_errors_of_the_carbon_dioxide_forecasts():
    co2 = load("co2").dropna()
    days, ppm = (co2["date"] - co2["date"].min()).dt.days.to_frame(), co2["co2"]
    past, tree = co2["date"] < "1998", DecisionTreeRegressor(random_state=0)
    shuffled, forward = (
        -cross_val_score(tree, days[past], ppm[past], cv=cv, scoring="neg_mean_absolute_error")
        for cv in (KFold(10, shuffle=True, random_state=1), TimeSeriesSplit(10))
    )
    assert (shuffled.mean(), forward.mean()) == pytest.approx((0.40, 3.13), abs=0.005)
    assert round(forward.mean() / shuffled.mean()) == 8
    forecast = tree.fit(days[past], ppm[past]).predict(days[~past])
    assert round(mean_absolute_error(ppm[~past], forecast), 1) == 3.9


def test_two_of_the_winners_bars_are_too_short_to_see():
    assert np.sum(abs(curse(28, 100, 5, 1).misses) < 0.5) == 2


@pytest.mark.slow
def test_the_tuned_trees_nested_score_falls_on_both_sides_of_the_baseline():
    def nested(seed):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        tree = DecisionTreeClassifier(random_state=0)
        search = GridSearchCV(tree, {"max_depth": [2, 3, 5, 8]}, cv=folds)
        return cross_val_score(search, *loans_as_numbers(), cv=folds).mean()

    scores = [nested(seed) for seed in range(1, 6)]
    assert min(scores) < 0.7 < max(scores) and scores == pytest.approx([0.7] * 5, abs=0.02)


def test_the_plain_margin_for_the_loans():
    assert round(4.1 / 50**0.5, 1) == 0.6 and round(2 * 4.1 / 50**0.5, 1) == 1.2


def test_the_worked_example():
    assert round((1 / 100) ** 0.5, 3) == 0.1
    assert round(1 / 10 + 1 / 9, 3) == 0.211 and round(0.211**0.5, 2) == 0.46
    margin = 2 * 5 * (1 / 10 + 1 / 9) ** 0.5
    assert (margin, 3 - margin, 3 + margin) == pytest.approx((4.6, -1.6, 7.6), abs=0.05)


@pytest.mark.slow
def test_repeats_spoil_only_the_plain_test_at_every_seed():
    once, ten_times = (
        np.array([alarms("none", 200, repeats, 10, seed).decided.sum(axis=1) for seed in SEEDS])
        for repeats in (1, 10)
    )
    assert round(once[:, 0].mean()) == 16
    assert (ten_times[:, 0].min(), ten_times[:, 0].max()) == (59, 72)
    assert 5 < once[:, 1].mean() < 6 and 5 < ten_times[:, 1].mean() < 6
