"""The panels of lesson 03."""

import warnings
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.model_selection import KFold, StratifiedKFold

from helpers.evaluation.metrics import Metric
from helpers.evaluation.reporting import score_text
from helpers.panels.controls import FOLDS, SEED, Slider, Toggle, WebFrames
from helpers.panels.datasets import penguins_and_tree, small_tree
from helpers.panels.material import FixedSplits, Material, Scores, own_material
from helpers.panels.panel import Panel
from helpers.plots.folds import band_axis, fold_centres, fold_map, number_bands
from helpers.plots.labels import TEST_INK, beside, label_lines, stamps
from helpers.plots.marks import boxes, dots, key, some_numbers
from helpers.plots.pictures import is_narrow, wrapped
from helpers.plots.seeds import ACCURACY, PALE, Limits, padded, score_axis
from helpers.plots.style import BASELINE, CLASSES, TEST, TRUTH
from helpers.population import clinic
from helpers.tables import load
from helpers.text.wording import counted

_MOST_NUMBERED = 6  # with more rounds than this, only the best and the worst get a number


def _folds_of(
    strata: np.ndarray, folds: int, seed: int, shuffle: bool, stratify: bool
) -> FixedSplits:
    kind = StratifiedKFold if stratify else KFold
    splitter = kind(folds, shuffle=shuffle, random_state=seed if shuffle else None)
    # The pictures themselves show a class that is smaller than the number of folds.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return FixedSplits(splitter.split(strata, strata))


class ScoredFolds(NamedTuple):
    fold_of_row: np.ndarray
    scores: np.ndarray
    pooled: float
    shuffled: bool
    limits: Limits


@lru_cache(64)
def _cross_validated(
    material: Material, folds: int, seed: int, shuffle: bool, stratify: bool
) -> tuple[np.ndarray, Scores]:
    cv = _folds_of(material.strata, folds, seed, shuffle, stratify)
    fold_of_row = np.empty(len(material), dtype=int)
    for fold, (_, test) in enumerate(cv.splits):
        fold_of_row[test] = fold
    return fold_of_row, material.scores(cv)


def rounds(material: Material, folds: int, seed: int, shuffle: bool, stratify: bool) -> ScoredFolds:
    fold_of_row, run = _cross_validated(material, folds, seed if shuffle else 1, shuffle, stratify)
    # The first seed sets the axis for them all.
    _, first = _cross_validated(material, folds, 1, shuffle, stratify)
    limits = material.limits([*first.by_split, *first.reach(len(material) / folds, errors=3)])
    return ScoredFolds(fold_of_row, run.by_split, run.pooled, shuffle, limits)


@WebFrames(folds=(2, 3, 4, 5, 6, 10, 15, 20)).seeds_at(
    folds=(3, 5, 10, 20), shuffle=[True], stratify=(False, True)
)
def fold_map_panel(X: Any = None, y: Any = None, model: Any = None) -> Panel:
    """The rounds of a cross-validation: of the penguins with a tree, or of your own rows."""
    material = own_material(X, y, model) or penguins_and_tree()
    metric, text = material.metric, partial(score_text, material.metric)

    def draw(run: ScoredFolds, left: Axes, right: Axes) -> None:
        fold_map(left, run.fold_of_row, material.kinds)
        _round_scores(right, run.scores, run.pooled, metric, run.limits)
        left.set_title("Every row is tested once")
        right.set_title(f"Pooled: {text(run.pooled)}")

    def describe(run: ScoredFolds) -> str:
        sizes = " or ".join(f"{size:,}" for size in np.unique(np.bincount(run.fold_of_row)))
        return (
            f"{len(run.scores)} folds of {sizes} rows. The rounds score from "
            f"{text(run.scores.min())} to {text(run.scores.max())}; over all "
            f"{len(material):,} {material.noun} the {metric.short} is {text(run.pooled)}."
            + ("" if run.shuffled else " Nothing is shuffled, so the seed has no effect.")
            + material.note
        )

    controls = {
        "folds": Slider(FOLDS.label, FOLDS.values, 3),
        "seed": SEED,
        "shuffle": Toggle("Shuffle", False),
        "stratify": Toggle("Stratify", False),
    }
    compute = partial(rounds, material)
    return Panel(controls, compute, draw, describe, columns=2, height=3.9, width_ratios=[5, 3])


@cache
def _glass_types() -> pd.Series:
    return load("glass")["Type"].cat.remove_unused_categories()


def glass_test_rows(folds: int, seed: int, stratify: bool) -> pd.DataFrame:
    """Classes, largest first, by folds: the number of test rows."""
    types = _glass_types()
    codes, names = types.cat.codes.to_numpy(), types.cat.categories
    splits = _folds_of(codes, folds, seed, True, stratify).splits
    counts = np.transpose([np.bincount(codes[test], minlength=len(names)) for _, test in splits])
    order = np.argsort(-counts.sum(axis=1), kind="stable")
    table = pd.DataFrame(counts[order], names[order])
    table.attrs["stratified"] = stratify
    return table


@WebFrames().seeds_at(folds=(9, 10), stratify=(False, True))
def rare_class_panel() -> Panel:
    def draw(counts: pd.DataFrame, ax: Axes) -> None:
        _classes_by_fold(ax, counts)
        rarest = counts.iloc[-1]
        ax.set_title(
            f"No {rarest.name} to test in {(rarest == 0).sum()} of {len(rarest)} folds"
            if 0 in rarest.values
            else f"Every fold tests some {rarest.name}"
        )

    def describe(counts: pd.DataFrame) -> str:
        rarest, gaps = counts.iloc[-1], (counts.to_numpy() == 0).any(axis=0).sum()
        return (
            f"The {rarest.sum()} {rarest.name} rows are in {counted((rarest > 0).sum(), 'fold')}, "
            f"with at most {rarest.max()} in one fold. At least one class is "
            f"missing from {gaps} of the {len(rarest)} test folds."
        ) + counts.attrs["stratified"] * (
            " Stratifying fixes these counts. The seed changes only which rows fill them."
        )

    controls = {"folds": FOLDS, "seed": SEED, "stratify": Toggle("Stratify", False)}
    return Panel(controls, glass_test_rows, draw, describe)


class EstimateAndTruth(NamedTuple):
    fold_scores: np.ndarray
    estimate: float
    fold_truths: np.ndarray
    final_truth: float
    limits: Limits


def estimate_and_truth(folds: int, seed: int, rows: int) -> EstimateAndTruth:
    """The seed draws the sample of patients, and shuffles it."""
    population = clinic()
    X, y = population.sample(rows, seed)
    correct, tested, truths = np.empty((3, folds))
    for fold, (train, test) in enumerate(_folds_of(y, folds, seed, True, False).splits):
        model = small_tree().fit(X[train], y[train])
        correct[fold], tested[fold] = (model.predict(X[test]) == y[test]).sum(), len(test)
        truths[fold] = population.true_accuracy(model)
    final_truth = population.true_accuracy(small_tree().fit(X, y))
    limits = (0.5, 0.9) if rows >= 200 and rows / folds >= 20 else (0.3, 1.0)
    return EstimateAndTruth(correct / tested, correct.sum() / rows, truths, final_truth, limits)


@WebFrames(folds=(2, 3, 5, 10, 15, 20)).seeds_at(folds=(5, 10, 20)).seeds_at(folds=[10], rows=[800])
def final_model_panel() -> Panel:
    def draw(run: EstimateAndTruth, ax: Axes) -> None:
        _scores_and_truths(ax, *run)
        scores, truths = (100 * np.ptp(each) for each in (run.fold_scores, run.fold_truths))
        ax.set_title(f"The scores span {scores:.0f} points. The true accuracies span {truths:.0f}")

    def describe(run: EstimateAndTruth) -> str:
        miss, best = 100 * (run.estimate - run.final_truth), run.fold_scores.argmax()
        return (
            f"Round {best + 1} scores best, {run.fold_scores[best]:.0%}, and its model's true "
            f"accuracy is {run.fold_truths[best]:.0%}. Cross-validation estimates "
            f"{run.estimate:.1%}, and the final model's true accuracy is {run.final_truth:.1%}: "
            f"the estimate is {abs(miss):.1f} points too {'high' if miss > 0 else 'low'}."
        )

    rows = Slider("Patients", (50, 100, 200, 400, 800), 200)
    controls = {"folds": FOLDS, "seed": SEED, "rows": rows}
    return Panel(controls, estimate_and_truth, draw, describe, height=3.9, stacked=[4.7])


def _round_scores(
    ax: Axes, scores: np.ndarray, pooled: float, metric: Metric, limits: Limits
) -> None:
    """Each round's score, level with its band in `fold_map`, and tied to the pooled score."""
    k, bands = len(scores), fold_centres(len(scores))
    band_axis(ax)
    left, right = padded(limits, 0.06, 0.06)
    ax.set_xlim(left, right)
    if is_narrow(ax):  # the bands are above, so they cannot say which round is which
        ax.set(xlim=(left - 0.06 * (right - left), right), ylabel="Round")
        ax.spines["bottom"].set_bounds(left, right)
        number_bands(ax, left - 0.03 * (right - left), k)
    score_axis(ax.xaxis, metric, ticks=4)
    boxes(ax, pooled, bands - 0.004, scores - pooled, 0.008, TEST)
    ax.plot([pooled, pooled], [-0.02, 1], color=TRUTH, linewidth=1.2, linestyle="--")
    dots(ax, scores, bands, TEST, markersize=9 if k <= 10 else 7, mec=TRUTH, mew=0.7)
    beside(ax, np.clip(pooled, *padded(limits, -0.07, -0.07)), 0, "pooled", "above")
    shown = range(k) if k <= _MOST_NUMBERED else {scores.argmin(), scores.argmax()}
    for fold in shown:
        # On the side away from the pooled score, if there is room.
        share = (scores[fold] - left) / (right - left)
        side = "left" if share > 0.75 or (share > 0.25 and scores[fold] < pooled) else "right"
        x, words = np.clip(scores[fold], left, right), score_text(metric, scores[fold], 0)
        beside(ax, x, bands[fold], words, side, bbox={"color": "white", "pad": 0.5})


def _classes_by_fold(ax: Axes, counts: pd.DataFrame) -> None:
    """A table of each class's test rows in each fold, with a cross for none.

    The last class is the one to watch, so the others are paler.
    """
    classes, k = counts.shape
    ax.set(xlim=(0, 1), ylim=(classes - 0.5, -1.3), xticks=[], xlabel="Test rows in each fold")
    names = [f"{name} ({rows})" for name, rows in counts.sum(axis=1).items()]
    size, folds = 14 if k <= 12 else 12, np.arange(1, k + 1)
    if is_narrow(ax):
        names, size, folds = [wrapped(n, 15) for n in names], size - 2, some_numbers(k, 12)
    ax.set_yticks([-0.9, *range(classes)], ["fold", *names])
    ax.tick_params(left=False)
    ax.spines[["left", "bottom"]].set_visible(False)
    line, fold = (index.ravel() for index in np.indices(counts.shape))
    rows, last = counts.to_numpy().ravel(), line == classes - 1
    colours = np.where(rows > 0, np.where(last, TEST, PALE), np.where(last, CLASSES[0], "#E7D3DD"))
    boxes(ax, fold / k + 0.003, line - 0.45, 1 / k - 0.006, 0.9, colours)
    inks = np.where(rows > 0, TRUTH, np.where(last, "#FFFFFF", CLASSES[0]))
    stamps(ax, (fold + 0.5) / k, line, [n or "×" for n in rows], inks, size)
    stamps(ax, fold_centres(k)[folds - 1], -0.9, folds, BASELINE)


def _scores_and_truths(
    ax: Axes,
    fold_scores: np.ndarray,
    estimate: float,
    fold_truths: np.ndarray,
    final_truth: float,
    limits: Limits,
) -> None:
    """What cross-validation sees of each round's model, beside what only a simulation can see.

    A score beyond `limits` is drawn there, as a triangle.
    """
    k, places, best = len(fold_scores), fold_centres(len(fold_scores)), fold_scores.argmax()
    ax.set(xlim=(0, 1 if is_narrow(ax) else 1.27), ylim=padded(limits, 0.13, 0.13))
    ax.set(xticks=[], xlabel="Round")
    ax.spines["bottom"].set_visible(False)
    score_axis(ax.yaxis, ACCURACY, ticks=6)
    shown, truths = fold_scores.clip(*limits), fold_truths.clip(*limits)
    for values, colour in (shown, PALE), (truths, "#DDDDDD"):
        boxes(ax, 0, values.min(), 1, np.ptp(values), colour)
    ax.plot([0, 1], [estimate] * 2, "--", color=TEST_INK, linewidth=1.5)
    ax.plot([0, 1], [final_truth] * 2, color=TRUTH, linewidth=1.5)
    left, right = places - 0.011, places + 0.011
    ties = np.c_[left, right, left * np.nan].ravel(), np.c_[shown, truths, truths].ravel()
    ax.plot(*ties, color=BASELINE, linewidth=1)
    _clipped(ax, right, fold_truths, limits, "D", color=TRUTH, markersize=6.5)
    _clipped(ax, left, fold_scores, limits, "o", color=TEST, markersize=10, mec=TRUTH, mew=0.7)
    words, edge = f"best: {fold_scores[best]:.0%}", 0.14 if is_narrow(ax) else 0.08
    beside(ax, np.clip(left[best], edge, 1 - edge), shown[best], words, "above")
    rounds = some_numbers(k, 12 if is_narrow(ax) else k)
    stamps(ax, places[rounds - 1], padded(limits, 0.09)[0], rounds, TRUTH)
    entries = {
        "the round's score on its test fold": (TEST, "o"),
        "its model's true accuracy": (TRUTH, "D"),
    }
    names = "cross-validation's\nestimate ", "the final model's\ntruth "
    if is_narrow(ax):  # the names go in the key, to leave the width to the rounds
        looks = (TEST_INK, "--"), (TRUTH, "-")
        entries |= {" ".join(n.split()): look for n, look in zip(names, looks, strict=True)}
        names = "", ""
    lines = zip((estimate, final_truth), names, (TEST_INK, TRUTH), strict=True)
    label_lines(ax, 1, [(value, f"{name}{value:.1%}", colour) for value, name, colour in lines])
    key(ax, entries)


def _clipped(
    ax: Axes, x: np.ndarray, y: np.ndarray, limits: Limits, marker: str, **style: Any
) -> None:
    shown = y.clip(*limits)
    for shape, chosen in (marker, y == shown), ("v", y < shown), ("^", y > shown):
        if chosen.any():
            ax.plot(x[chosen], shown[chosen], shape, **style)
