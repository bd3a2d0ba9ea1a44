"""The claims of the first lecture that none of its outputs shows."""

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from helpers import load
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
    assert proportion_confint(254, 340, method="wilson") == pytest.approx((0.698, 0.790), abs=5e-4)


def test_500_rows_cure_degree_12_and_not_the_line_at_every_seed():
    def errors(degree, seed):
        return curve_panel().compute(degree=degree, noise=0.3, rows=500, seed=seed).errors

    assert np.array([errors(12, seed) for seed in SEEDS]) == pytest.approx(0.3, abs=0.04)
    assert np.min([errors(1, seed) for seed in SEEDS]) > 0.45
