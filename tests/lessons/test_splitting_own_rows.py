"""The split, fold and seed panels on a caller's own rows and model, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, mean_absolute_error
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from helpers import WekaKFold, load
from helpers.errors import InputError
from helpers.panels.holdout import split_panel
from helpers.panels.k_fold import fold_map_panel
from helpers.panels.variance import seeds_panel
from tests.panel_checks import assert_legible, sweep

PENGUINS = load("penguins").dropna().astype({"island": object})
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)
every_panel = pytest.mark.parametrize("make", [split_panel, fold_map_panel, seeds_panel])


def with_text_columns():
    encoder = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((encoder, ["island"]), remainder="passthrough")
    X = PENGUINS[["island", "bill_depth_mm"]]
    return X, PENGUINS["sex"], make_pipeline(columns, TREE), accuracy_score


def with_a_numeric_target():
    X, y = PENGUINS[["flipper_length_mm"]], PENGUINS["body_mass_g"].astype(int)
    return X, y, LinearRegression(), mean_absolute_error


def with_many_awkward_classes():
    random = np.random.default_rng(0)
    codes = random.integers(12, size=240)
    names = [f"$\\frac{{ and a very long name$ {code}" for code in codes]
    return (codes + random.normal(size=240))[:, None], np.array(names), GaussianNB(), accuracy_score


every_kind = pytest.mark.parametrize(
    "kind", [with_text_columns, with_a_numeric_target, with_many_awkward_classes]
)


@every_kind
def test_split_panel(kind):
    X, y, model, score = kind()
    panel = split_panel(X, y, model)
    for settings, view in sweep(panel, most=2, mixes=0, test_share=(0.05, 0.8)):
        share, seed, shuffle, stratify = settings.values()
        if stratify and not shuffle:
            assert "cannot stratify" in view.sentence
        elif stratify and score is mean_absolute_error:
            assert np.ptp(view.numbers.counts["test"] - share * view.numbers.counts.sum(axis=1)) < 2
        else:
            options = {"shuffle": shuffle, "stratify": y if stratify else None}
            parts = train_test_split(X, y, test_size=share, random_state=seed, **options)
            expected = score(parts[3], model.fit(parts[0], parts[2]).predict(parts[1]))
            assert view.numbers.scores[seed] == pytest.approx(expected)
            low, high = panel.canvas.figure.axes[1].get_ylim()
            assert view.numbers.counts.to_numpy().sum() == len(y) and low < high


def test_the_baseline_of_an_mae_is_the_training_median():
    X, y, model, _ = with_a_numeric_target()
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.34, random_state=1)
    blind = DummyRegressor(strategy="median").fit(X_train, y_train).predict(X_test)
    view = split_panel(X, y, model).refresh()
    assert view.numbers.baseline == pytest.approx(mean_absolute_error(y_test, blind))
    assert "MAE" in view.sentence and "%" not in view.sentence


@every_kind
def test_fold_map_panel(kind):
    X, y, model, score = kind()
    for settings, view in sweep(fold_map_panel(X, y, model), most=2, mixes=0):
        folds, seed, shuffle, stratify = settings.values()
        assert view.png
        if not stratify:
            cv = KFold(folds, shuffle=shuffle, random_state=seed if shuffle else None)
            assert view.numbers.pooled == pytest.approx(
                score(y, cross_val_predict(model, X, y, cv=cv))
            )


@every_kind
def test_seeds_panel(kind):
    X, y, model, score = kind()
    panel = seeds_panel(X, y, model).set(folds=5, repeats=5, seed=3)
    run = panel.refresh().numbers
    cv = WekaKFold(5, 3, stratify=score is accuracy_score)
    assert run.cross_validation[0] == pytest.approx(score(y, cross_val_predict(model, X, y, cv=cv)))
    assert run.limits[0] < run.cross_validation.mean() < run.limits[1]
    assert "model" not in panel.controls
    assert_legible(panel.canvas.figure)


@every_panel
def test_a_perfect_model_still_gets_a_picture(make):
    y = np.arange(60) % 2
    panel = make(y[:, None], y, TREE)
    assert panel.refresh().png and "100.0%" in panel.view.sentence
    assert_legible(panel.canvas.figure)


@every_panel
def test_rows_with_no_target_are_left_out_and_later_changes_do_not_reach_the_panel(make):
    X, y = PENGUINS[["bill_length_mm"]].copy(), PENGUINS["species"].copy()
    y.iloc[:3] = None
    panel, expected = make(X, y, TREE), make(X[3:], y[3:], TREE).refresh().sentence
    X.iloc[:] = 0.0
    assert panel.refresh().sentence == f"{expected} Left out 3 rows with no target value."


@every_panel
@pytest.mark.parametrize(
    ("given", "message"),
    [
        (([[1], [2]], [0, 1]), "all three"),
        (([[1], [2]], [0, 1, 1], TREE), "2 rows but y has 3"),
        (([[1], [2]], [0.5, 1.5], TREE), "Use a regressor"),
        (([[1], [2]], ["a", "b"], LinearRegression()), "not a finite number"),
        (([[1], [2]], [0, 1], KMeans()), "not a scikit-learn classifier or regressor"),
        (([[1], [2]], [0, 1], GaussianNB), r"write GaussianNB\(\)"),
    ],
)
def test_what_cannot_be_scored_is_refused_at_once(make, given, message):
    with pytest.raises(InputError, match=message):
        make(*given)


@every_panel
def test_text_that_the_model_cannot_read_gets_advice(make):
    view = make(PENGUINS[["island", "bill_depth_mm"]], PENGUINS["sex"], TREE).refresh()
    assert not view.png and "X holds text" in view.sentence and "OneHotEncoder" in view.sentence


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (split_panel, {"stratify": True}),
        (split_panel, {"test_share": 0.95}),
        (fold_map_panel, {"folds": 8}),
        (fold_map_panel, {"folds": 5, "stratify": True}),
        (seeds_panel, {"folds": 10}),
    ],
)
def test_a_setting_that_needs_more_rows_gets_a_sentence(make, settings):
    few = pd.DataFrame({"x": range(6)}), list("aaabbc")
    view = make(*few, TREE).set(**settings).refresh()
    assert not view.png and "row" in view.sentence
