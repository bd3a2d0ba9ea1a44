"""Lesson 02: its panels' numbers against scikit-learn and SciPy, and its claims across seeds."""

import re
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest, norm
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import (
    ShuffleSplit,
    StratifiedShuffleSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.tree import DecisionTreeClassifier

from helpers import load, plots
from helpers.course import DATA, FAILED, PASSED
from helpers.exercises.exercise import find
from helpers.exercises.judging import judge
from helpers.panels import holdout
from helpers.panels.controls import SEEDS
from helpers.panels.datasets import penguin_measurements, penguins_and_tree
from helpers.plots.holdout import guesses_and_score
from helpers.population import clinic, wavy_boundary
from tests import notebook_files
from tests.installed_weka import needs_weka, run_weka
from tests.panel_checks import sweep

X, y = penguin_measurements()
penguin_split = partial(holdout.one_split, penguins_and_tree())
NOTEBOOK = notebook_files.read("02_train_test_split")


def tree(depth=3):
    return DecisionTreeClassifier(max_depth=depth, random_state=0)


def cell_with(words):
    return next(c for c in NOTEBOOK.cells if c.cell_type == "code" and words in c.source)


def printed_by(words):
    return "".join(output.text for output in cell_with(words).outputs)


@cache
def wilson(correct, rows):
    return tuple(binomtest(correct, rows).proportion_ci(method="wilson"))


def normal(correct, rows):
    score = correct / rows
    return score + np.array([-1.96, 1.96]) * np.sqrt(score * (1 - score) / rows)


def test_split_panel():
    for settings, view in sweep(holdout.split_panel()):
        share, seed, shuffle, stratify = settings.values()
        options = {"shuffle": shuffle, "stratify": y if stratify else None, "random_state": seed}
        if not view.png:
            with pytest.raises(ValueError):
                train_test_split(X, y, test_size=share, **options)
            continue
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=share, **options)
        accuracy = tree().fit(X_train, y_train).score(X_test, y_test)
        baseline = DummyClassifier().fit(X_train, y_train).score(X_test, y_test)
        assert f"is {accuracy:.1%} and the baseline's {baseline:.1%}" in view.sentence
        for name, counts in view.numbers.counts.iterrows():
            assert counts.tolist() == [np.sum(y_train == name), np.sum(y_test == name)]
            assert f"{counts['test']} {name}" in view.sentence


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"test_share": 0.0}, "nothing to score"),
        ({"test_share": 1.0}, "nothing to learn from"),
        ({"shuffle": False, "stratify": True}, "cannot stratify without shuffling"),
    ],
)
def test_an_impossible_split_gets_a_sentence_and_no_picture(settings, reason):
    panel = holdout.split_panel()
    panel.refresh()
    panel.set(**settings)
    assert reason in panel.screen.frame["sentence"] and panel.screen.frame["png"] is None


def test_interval_panel():
    populations = {"hard": (clinic(), 3), "easy": (wavy_boundary(0), None)}
    models = {task: tree(d).fit(*p.sample(500, 0)) for task, (p, d) in populations.items()}
    for settings, view in sweep(holdout.interval_panel(), most=6):
        rows, seed, task, method = settings.values()
        fresh, labels = populations[task][0].sample(80_000, seed)
        right = (models[task].predict(fresh) == labels).reshape(100, 800)
        interval = {"normal": normal, "Wilson": wilson}[method]
        expected = np.array([interval(int(k), rows) for k in right[:, :rows].sum(axis=1)])
        assert view.numbers.intervals == pytest.approx(expected)
        assert view.numbers.truth == pytest.approx(right.mean(), abs=0.007)
        held = sum(low <= view.numbers.truth <= high for low, high in expected)
        assert f"intervals, {held} contain it" in view.sentence
        assert view.numbers.misses[seed] == 100 - held


@given(st.integers(1, 2000), st.floats(0, 1))
def test_the_lessons_wilson_formula_is_scipys(rows, share):
    scope = {"np": np}
    exec(cell_with("def wilson_by_formula").source.split("\n\n\n")[0], scope)
    correct = round(share * rows)
    ours = scope["wilson_by_formula"](correct, rows, norm.ppf(0.975))
    assert ours == pytest.approx(wilson(correct, rows), abs=1e-9)


def test_the_worked_margins():
    error = binom.std(100, 0.75) / 100
    assert error == pytest.approx(np.sqrt(0.75 * 0.25 / 100))
    assert (round(error, 4), round(error, 3), round(1.96 * error, 3)) == (0.0433, 0.043, 0.085)
    assert binom.pmf(range(67, 84), 100, 0.75).sum() == pytest.approx(0.95, abs=0.005)
    assert [round(196 * binom.std(20, guess) / 20) for guess in (0.7, 0.8, 1)] == [20, 18, 0]
    assert round(196 * binom.std(200, 0.7) / 200) == 6
    assert round(100 * 7 / 340, 1) == 2.1


@pytest.mark.parametrize("correct", [15, 19, 20])
def test_the_picture_keeps_the_guesses_inside_scipys_wilson_interval(correct):
    guesses, (_, ax) = np.arange(50, 101, 5) / 100, plots.figure()
    guesses_and_score(ax, guesses, 1.96 * binom.std(20, guesses) / 20, correct / 20)
    low, high = wilson(correct, 20)
    verdicts = [text.get_text() for text in ax.texts[1:]]
    assert verdicts == ["keep" if low <= guess <= high else "reject" for guess in guesses]


def test_what_the_prose_reads_from_the_loans():
    by_hand = printed_by("baseline_correct =")
    assert "254 of 340" in by_hand and f"{254 - 7} of 340" in by_hand
    lines = printed_by("DummyClassifier()").replace("%", "").replace(",", "").splitlines()
    trees, baselines = np.array([line.split()[3::2] for line in lines], dtype=float).T
    assert 9 < np.ptp(trees) < 10 and trees.argmax() == 0 and (trees < baselines).sum() == 3
    low, high = wilson(254, 340)
    assert f"interval {low:.1%} to {high:.1%}" in printed_by("evaluate(tree")
    assert wilson(20, 20)[0] < 0.85
    words = printed_by("winner =").split("interval ")[1].replace("%", " ").split()
    assert float(words[0]) < 70 < float(words[2])


def test_unshuffled_penguins_collapse():
    run = penguin_split(0.34, 1, shuffle=False, stratify=False)
    assert run.counts.loc["Chinstrap"].tolist() == [0, 68]
    assert run.scores.max() < 0.5


@pytest.mark.parametrize("stratify", [False, True])
def test_few_test_rows_are_unsteady_and_few_training_rows_are_worse(stratify):
    few, third, most = (penguin_split(s, 1, True, stratify) for s in (0.05, 0.34, 0.95))
    assert (few.counts["test"].sum(), most.counts["training"].sum()) == (18, 17)
    assert min(few.scores.std(), most.scores.std()) > 2 * third.scores.std()
    assert most.scores.mean() < third.scores.mean() - 0.05


def test_stratifying_stills_the_mix_and_the_baseline_but_not_the_score():
    plain, even = ([penguin_split(0.34, s, True, on) for s in SEEDS] for on in (False, True))
    assert np.ptp([run.counts.loc["Chinstrap", "test"] for run in plain]) >= 5
    assert len({(*run.counts["test"], run.baseline) for run in even}) == 1
    spans = [np.ptp(runs[0].scores.to_numpy()) for runs in (plain, even)]
    assert spans[1] == pytest.approx(spans[0], abs=0.01)


@pytest.mark.parametrize("share", [0.1, 0.34, 0.66])
def test_over_hundreds_of_seeds_stratifying_hardly_changes_the_scatter(share):
    codes = np.unique(y, return_inverse=True)[1]
    plain, even = (
        cross_val_score(tree(), X, codes, cv=kind(400, test_size=share, random_state=0)).std()
        for kind in (ShuffleSplit, StratifiedShuffleSplit)
    )
    assert even == pytest.approx(plain, rel=0.2)


def test_the_seeds_fill_the_frame_and_it_holds_still():
    panel = holdout.split_panel()
    frames = set()
    for seed in SEEDS:
        scores = panel.set(seed=seed).refresh().numbers.scores
        frames.add(panel.canvas.figure.axes[1].get_ylim())
    ((low, high),) = frames
    assert low < scores.min() and scores.max() < high < low + 3.5 * (scores.max() - scores.min())


def test_the_misses_that_the_panel_shows():
    few, many = (holdout.coverage(rows, 1, "hard", "normal").misses for rows in (100, 400))
    assert (few.min(), few.max()) == (1, 11) and few.mean() == pytest.approx(6, abs=0.6)
    assert many.mean() == pytest.approx(5, abs=0.75)
    assert (many > few).any() and (many < few).any()


@pytest.mark.parametrize(
    ("rows", "task", "method", "least", "most"),
    [
        (100, "hard", "normal", 0.935, 0.96),
        (400, "hard", "normal", 0.935, 0.96),
        (100, "hard", "Wilson", 0.935, 0.965),
        (400, "hard", "Wilson", 0.935, 0.965),
        (50, "hard", "Wilson", 0.94, 0.95),
        (20, "easy", "normal", 0.63, 0.70),
        (20, "easy", "Wilson", 0.975, 0.985),
    ],
)
def test_how_often_intervals_hold_the_truth(rows, task, method, least, most):
    runs = [holdout.coverage(rows, seed, task, method) for seed in SEEDS]
    truth, interval = runs[0].truth, {"normal": normal, "Wilson": wilson}[method]
    holding = [k for k in range(rows + 1) if interval(k, rows)[0] <= truth <= interval(k, rows)[1]]
    exact = binom.pmf(holding, rows, truth).sum()
    counts = [run.held.sum() for run in runs]
    assert least < exact < most
    assert np.mean(counts) / 100 == pytest.approx(exact, abs=0.025)
    assert len(set(counts)) > 3


def test_four_times_the_rows_halve_the_width_and_perfect_scores_are_the_usual_miss():
    for seed in SEEDS:
        few, many = (holdout.coverage(rows, seed, "hard", "normal") for rows in (100, 400))
        ratio = np.diff(few.intervals).mean() / np.diff(many.intervals).mean()
        assert ratio == pytest.approx(2, abs=0.05)
        easy = holdout.coverage(20, seed, "easy", "normal")
        assert (easy.scores[~easy.held] == 1).mean() > 0.9


def four_options():
    rows = printed_by("results = {").splitlines()[1:]
    return {row[:18].strip(): tuple(map(int, row[18:].split()[:2])) for row in rows}


def test_the_supplied_set_gives_wekas_count_and_has_twins_in_training():
    assert four_options()["Supplied test set"] == (779, 810)
    training = load("segment_train")
    seen = set(training.itertuples(index=False))
    assert sum(row in seen for row in load("segment_test").itertuples(index=False)) == 91
    assert training.duplicated().any()
    assert "91 of the 810" in printed_by(".notes")


@needs_weka
@pytest.mark.parametrize(
    ("option", "arguments"),
    [
        ("Use training set", ["-no-cv"]),
        ("Supplied test set", ["-T", DATA / "segment_test.arff"]),
        ("Percentage split", ["-split-percentage", 66]),
        ("Cross-validation", ["-x", 10]),
    ],
)
def test_weka_gets_the_same_counts(option, arguments):
    report = run_weka("weka.classifiers.trees.J48", "-t", DATA / "segment_train.arff", *arguments)
    correct = re.findall(r"Correctly Classified Instances +(\d+)", report)[-1]
    tested = re.findall(r"Total Number of Instances +(\d+)", report)[-1]
    assert four_options()[option] == (int(correct), int(tested))


def test_the_winning_validation_score_is_too_high_on_average():
    credit = load("credit")
    loans = pd.get_dummies(credit.drop(columns="class")).to_numpy(float)
    good = (credit["class"] == "good").to_numpy()
    excess = []
    for seed in range(1, 41):
        rest, test = train_test_split(range(1000), test_size=200, stratify=good, random_state=seed)
        train, validation = train_test_split(
            rest, test_size=200, stratify=good[rest], random_state=seed
        )
        right = [
            tree(d).fit(loans[train], good[train]).predict(loans) == good for d in range(1, 11)
        ]
        winner = max(right, key=lambda hits: hits[validation].mean())
        excess.append(winner[validation].mean() - winner[test].mean())
    assert np.mean(excess) > 2 * np.std(excess) / np.sqrt(len(excess))
    assert min(excess) < 0


def test_other_right_methods_pass():
    def margin(correct, tested):
        return norm.ppf(0.975) * np.sqrt(correct * (tested - correct) / tested**3)

    def sets(n, n_validation, n_test, seed):
        rest, test = train_test_split(range(n), test_size=n_test, random_state=seed)
        return *train_test_split(rest, test_size=n_validation, random_state=seed), test

    def accuracy(models, train, validation, test):
        # Reversed, so that a tie between models would show.
        return max(models[::-1], key=lambda m: m.fit(*train).score(*validation)).score(*test)

    for number, answer in {"2.1": margin, "2.2": sets, "2.3": accuracy}.items():
        assert judge(find(number), answer).status == PASSED, number


def _test_rows_shuffled_and_the_rest_in_order(n, n_test, seed):
    test = np.random.default_rng(seed).choice(n, n_test, replace=False)
    return np.r_[test, np.setdiff1d(range(n), test)]


@pytest.mark.parametrize(
    "order",
    [
        lambda n, n_test, seed: np.arange(n),
        lambda n, n_test, seed: np.roll(np.arange(n), seed),
        lambda n, n_test, seed: np.roll(np.arange(n), np.random.default_rng(seed).integers(n)),
        lambda n, n_test, seed: np.arange(n)[:: 1 if seed % 2 else -1],
        lambda n, n_test, seed: np.argsort((np.arange(n) + seed) % 5, kind="stable"),
        _test_rows_shuffled_and_the_rest_in_order,
    ],
)
def test_sets_that_are_not_shuffled_fail_and_are_told_so(order):
    def sets(n, n_validation, n_test, seed):
        return np.split(order(n, n_test, seed), [n_test, n_test + n_validation])[::-1]

    verdict = judge(find("2.2"), sets)
    assert verdict.status == FAILED and "Shuffle" in verdict.feedback


@given(st.integers(0, 2**32))
def test_any_real_shuffle_passes(stream):
    def sets(n, n_validation, n_test, seed):
        order = np.random.default_rng([seed, stream]).permutation(n)
        return np.split(order, [n_test, n_test + n_validation])[::-1]

    assert judge(find("2.2"), sets).status == PASSED
