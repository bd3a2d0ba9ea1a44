"""The panels of lesson 02."""

from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from helpers.errors import InputError
from helpers.evaluation import wilson_interval
from helpers.evaluation.reporting import gap_text, score_text
from helpers.panels.controls import SEED, SEEDS, Choice, Slider, Toggle, WebFrames
from helpers.panels.datasets import penguins_and_tree
from helpers.panels.material import FixedSplits, Material, Scores, own_material
from helpers.panels.panel import Panel
from helpers.plots.labels import TEST_INK, beside, short_name
from helpers.plots.marks import arrowheads, boxes, dots, key
from helpers.plots.pictures import is_narrow
from helpers.plots.seeds import ACCURACY, Limits, among_seeds, score_axis
from helpers.plots.style import BASELINE, CLASSES, TEST, TRAIN, TRUTH
from helpers.population import ClassPopulation, clinic, wavy_boundary
from helpers.text.wording import listed

_TEST_SHARES = (0.0, 0.05, 0.1, 0.2, 0.34, 0.5, 0.66, 0.8, 0.9, 0.95, 1.0)
_TEST_SETS = 100
_TEST_SIZES = (20, 50, 100, 200, 400, 800)
_TASKS = {"hard": (clinic(), 3), "easy": (wavy_boundary(noise=0), None)}  # with the tree's depth
# For fewer than 100 test rows, and for more.
_ACCURACY_LIMITS = {"hard": ((0.25, 1.08), (0.5, 0.92)), "easy": ((0.58, 1.1), (0.81, 1.02))}
_MISSED = CLASSES[0]


class Holdout(NamedTuple):
    counts: pd.DataFrame  # each class's training and test rows
    tested: np.ndarray  # seeds by classes: the test rows
    scores: pd.Series  # of every seed
    seed: int
    baseline: float
    shuffled: bool


@lru_cache(64)
def _holdouts(
    material: Material, test_share: float, shuffle: bool, stratify: bool
) -> tuple[Scores, np.ndarray]:
    """For each seed, or for the one unshuffled split: the scores, and each class's test rows."""
    rows, strata = np.arange(len(material)), material.strata if stratify else None
    cv = FixedSplits(
        train_test_split(
            rows, test_size=test_share, shuffle=shuffle, random_state=seed, stratify=strata
        )
        for seed in (SEEDS if shuffle else [None])
    )
    codes, kinds = material.kinds.codes, len(material.kinds.categories)
    tested = np.array([np.bincount(codes[test], minlength=kinds) for _, test in cv.splits])
    return material.scores(cv), tested


def one_split(
    material: Material, test_share: float, seed: int, shuffle: bool, stratify: bool
) -> Holdout:
    if test_share == 0:
        raise InputError("With a test share of 0% there is nothing to score. Hold out some rows.")
    if test_share == 1:
        raise InputError("With a test share of 100% there is nothing to learn from. Lower it.")
    if stratify and not shuffle:
        raise InputError(
            "train_test_split cannot stratify without shuffling: it draws each class's test rows "
            "at random. Turn on Shuffle, or turn off Stratify."
        )
    scores, tested = _holdouts(material, test_share, shuffle, stratify)
    place, kinds = SEEDS.index(seed) if shuffle else 0, material.kinds
    trained = np.bincount(kinds.codes) - tested[place]
    return Holdout(
        pd.DataFrame({"training": trained, "test": tested[place]}, kinds.categories),
        tested,
        pd.Series(np.broadcast_to(scores.by_split, len(SEEDS)), SEEDS),
        seed,
        scores.baselines[place],
        shuffle,
    )


@WebFrames().seeds_at(test_share=(0.05, 0.34, 0.95), stratify=(False, True))
def split_panel(X: Any = None, y: Any = None, model: Any = None) -> Panel:
    """One train/test split among twenty: of the penguins with a tree, or of your own rows."""
    material = own_material(X, y, model) or penguins_and_tree()
    metric, text = material.metric, partial(score_text, material.metric)

    def draw(run: Holdout, left: Axes, right: Axes) -> None:
        _rows_by_class(left, run.counts, run.tested)
        left.set_title("{:,} rows train, {:,} test".format(*run.counts.sum()))
        limits = material.limits(run.scores if run.shuffled else [*run.scores, run.baseline])
        among_seeds(right, run.scores, run.seed, text(run.scores[run.seed]), limits)
        _baseline_level(right, run.baseline, text(run.baseline))
        score_axis(right.yaxis, metric)
        span = gap_text(metric, np.ptp(run.scores.to_numpy()))
        span += " points" if metric.unit == "percent" else ""
        right.set_title(f"The seeds span {span}" if run.shuffled else "Every seed scores the same")

    def describe(run: Holdout) -> str:
        mix = listed((f"{rows:,} {name}" for name, rows in run.counts["test"].items()), quote="")
        seeds = (
            f"The {len(run.scores)} seeds score from {text(run.scores.min())} to "
            f"{text(run.scores.max())}, and {text(run.scores.mean())} on average."
            if run.shuffled
            else "Nothing is shuffled, so the seed has no effect."
        )
        return (
            f"Tested on {run.counts['test'].sum():,} {material.noun} ({mix}), the model's "
            f"{metric.short} is {text(run.scores[run.seed])} and the baseline's "
            f"{text(run.baseline)}. {seeds}{material.note}"
        )

    controls = {
        "test_share": Slider("Test share", _TEST_SHARES, 0.34, "{:.0%}"),
        "seed": SEED,
        "shuffle": Toggle("Shuffle", True),
        "stratify": Toggle("Stratify", False),
    }
    compute = partial(one_split, material)
    return Panel(controls, compute, draw, describe, columns=2, height=3.9, width_ratios=[3, 4])


class IntervalsAndTruth(NamedTuple):
    scores: np.ndarray
    intervals: np.ndarray
    held: np.ndarray
    truth: float
    seed: int
    misses: pd.Series  # of every seed
    limits: Limits


@cache
def _fitted(task: str) -> tuple[ClassPopulation, DecisionTreeClassifier, float]:
    population, depth = _TASKS[task]
    # No slider offers seed 0, so the test rows are never training rows.
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*population.sample(500, 0))
    return population, tree, population.true_accuracy(tree)


@cache
def _right_answers(task: str) -> np.ndarray:
    """Seeds by test sets by rows."""
    population, tree, _ = _fitted(task)
    samples = (population.sample(_TEST_SETS * _TEST_SIZES[-1], seed) for seed in SEEDS)
    return np.array([(tree.predict(X) == y).reshape(_TEST_SETS, -1) for X, y in samples])


@cache
def _scores_and_intervals(rows: int, task: str, method: str) -> tuple[np.ndarray, np.ndarray]:
    """Seeds by test sets; an interval is a (low, high)."""
    scores = _right_answers(task)[..., :rows].mean(axis=2)
    if method == "Wilson":
        distinct, which = np.unique(scores, return_inverse=True)
        intervals = np.array([wilson_interval(score, rows) for score in distinct])
        return scores, intervals[which.reshape(scores.shape)]
    margins = 1.96 * np.sqrt(scores * (1 - scores) / rows)
    return scores, np.stack([scores - margins, scores + margins], axis=2)


def coverage(rows: int, seed: int, task: str, method: str) -> IntervalsAndTruth:
    """One fitted model, scored on many fresh test sets, with a 95% interval from each."""
    (scores, intervals), truth = _scores_and_intervals(rows, task, method), _fitted(task)[2]
    held = (intervals[..., 0] <= truth) & (truth <= intervals[..., 1])
    misses, place = pd.Series((~held).sum(axis=1), SEEDS), SEEDS.index(seed)
    limits = _ACCURACY_LIMITS[task][rows >= 100]
    return IntervalsAndTruth(
        scores[place], intervals[place], held[place], truth, seed, misses, limits
    )


@(
    WebFrames()
    .seeds_at(rows=(100, 400))
    .seeds_at(rows=[20], task=["easy"], method=("normal", "Wilson"))
)
def interval_panel() -> Panel:
    def draw(run: IntervalsAndTruth, left: Axes, right: Axes) -> None:
        _intervals_and_truth(left, *run[:4], run.limits)
        width = 100 * np.diff(run.intervals).mean()
        left.set_title(
            f"{run.held.sum()} of {_TEST_SETS} contain the truth; width {width:.0f} points"
        )
        _misses_by_seed(right, run.misses, run.seed)
        right.set_title(f"{run.misses.mean():.1f} miss on average")

    def describe(run: IntervalsAndTruth) -> str:
        return (
            f"The true accuracy is {run.truth:.1%}. Of the {len(run.held)} intervals, "
            f"{run.held.sum()} contain it. Over all {len(run.misses)} seeds, "
            f"{run.misses.mean():.1f} in {_TEST_SETS} miss it. On average an interval is "
            f"{100 * np.diff(run.intervals).mean():.1f} points wide."
        )

    controls = {
        "rows": Slider("Test rows", _TEST_SIZES, 100),
        "seed": SEED,
        "task": Choice("Task", tuple(_TASKS), "hard"),
        "method": Choice("Interval", ("normal", "Wilson"), "normal"),
    }
    return Panel(controls, coverage, draw, describe, columns=2, height=3.9, width_ratios=[5, 2])


def _rows_by_class(ax: Axes, counts: pd.DataFrame, tested: np.ndarray) -> None:
    """`counts` has each class's training and test rows; `tested` has every seed's test rows."""
    lines, (training, test) = np.arange(len(counts)), counts.to_numpy().T
    ax.set(xlim=(0, 1.55 * (training + test).max()), ylim=(len(counts) - 0.45, -0.5))
    boxes(ax, 0, lines - 0.3, test, 0.55, TEST)
    boxes(ax, test, lines - 0.3, training, 0.55, TRAIN)
    ax.plot(tested.ravel(), np.tile(lines + 0.36, len(tested)), "|", color=BASELINE, markersize=9)
    for line in range(len(counts)):
        beside(ax, training[line] + test[line], line, f"{test[line]:,} tested", "right", TEST_INK)
    ax.set_yticks(lines, [short_name(name, 14) for name in counts.index])
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
    ax.set_xlabel("Rows")
    entries = {
        "test rows": (TEST, "box"),
        "training rows": (TRAIN, "box"),
        "number tested, for each seed": (BASELINE, "|"),
    }
    key(ax, entries)


def _baseline_level(ax: Axes, baseline: float, words: str) -> None:
    """A dashed line across the seeds or, if that lies beyond the frame, an arrow towards it."""
    (bottom, top), right = ax.get_ylim(), ax.get_xlim()[1]
    arrow = " ↓" if baseline < bottom else " ↑" if baseline > top else ""
    if not arrow:
        ax.plot([0, right], [baseline] * 2, "--", color=BASELINE)
    # In a corner, where no seed's number can be.
    ax.text(
        1,
        0.015,
        f"baseline {words}{arrow or ' (dashed)'}",
        color=BASELINE,
        ha="right",
        va="bottom",
        transform=ax.transAxes,
    )


def _intervals_and_truth(
    ax: Axes,
    scores: np.ndarray,
    intervals: np.ndarray,
    held: np.ndarray,
    truth: float,
    limits: Limits,
) -> None:
    """An upright line for each test set's (low, high), marked where it misses the truth."""
    count = len(scores)
    places, (low, high) = np.arange(1, count + 1), intervals.T
    ax.set(xlim=(-1, 1.16 * count), ylim=limits, xlabel="Test set")
    ax.set_xticks([1, *range(25, count + 1, 25)])
    score_axis(ax.yaxis, ACCURACY)
    boxes(ax, places - 0.3, low, 0.6, high - low, np.where(held, TEST, _MISSED))
    arrowheads(ax, places[:, None], intervals, TRUTH)
    ax.plot([-1, count + 1], [truth] * 2, color=TRUTH, linewidth=1.5)
    beside(ax, count, truth, f"truth\n{truth:.1%}", "right")
    dots(ax, places[held], scores[held], TEST_INK, ".", markersize=4)
    dots(ax, places[~held], scores[~held], _MISSED, "X", markersize=9, mec="white", mew=0.5)
    entries = {"test score": (TEST_INK, "."), "interval that contains the truth": (TEST, "box")}
    key(ax, entries if held.all() else entries | {"interval that misses": (_MISSED, "X")})


def _misses_by_seed(ax: Axes, misses: pd.Series, seed: int) -> None:
    highest = 15 * max(np.ceil(misses.max() / 15), 1)
    among_seeds(ax, misses, seed, str(misses[seed]), (0, highest))
    ax.plot(ax.get_xlim(), [5, 5], "--", color=BASELINE, linewidth=1.2)
    lowest = {5} if is_narrow(ax) and highest > 30 else {0, 5}  # 0 would touch 5
    ax.set(
        yticks=sorted({*lowest, *np.linspace(0, highest, 4)[1:]}),
        ylabel="Misses (dashed: 5 in 100)",
    )
