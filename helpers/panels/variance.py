"""The panels of lesson 04."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.naive_bayes import GaussianNB

from helpers.errors import InputError
from helpers.evaluation import Interval, corrected_interval, t_interval, wilson_interval
from helpers.panels.controls import FOLDS, SEED, SEEDS, Choice, Control, Slider, Toggle, WebFrames
from helpers.panels.material import Material, Scores, own_material
from helpers.panels.panel import Panel
from helpers.plots.labels import TEST_INK, beside
from helpers.plots.marks import arrowheads, boxes, key
from helpers.plots.seeds import ACCURACY, Limits
from helpers.plots.style import CLASSES, TEST, TRUTH
from helpers.plots.variance import mean_and_spread, scores_by_seed, strips
from helpers.population import clinic
from helpers.progress import tracked
from helpers.simulation import BATCH, LookupTable, batch_of_seeds, deal_folds
from helpers.tables import load
from helpers.text.wording import counted
from helpers.weka import C45Classifier, WekaKFold, WekaPercentageSplit

_CREDIT_MODELS = {
    "C4.5": C45Classifier(),
    "C4.5, unpruned": C45Classifier(prune=False),
    "naive Bayes": GaussianNB(),
}
_TABLES = {"64 cells": LookupTable(), "4 cells": LookupTable((0, 1), bands=2)}
_WITTENS_ROWS = 768
_REPEATS = Slider("Repeats", (1, 2, 3, 5, 10, 20), 10)
_WRONG = CLASSES[0]
_WIDEST_INTERVAL = 11  # points from the truth


@cache
def _credit(model: str) -> Material:
    X = load("credit")
    y = X.pop("class")
    X = pd.get_dummies(X, dtype=float) if model == "naive Bayes" else X
    return Material(X, y, _CREDIT_MODELS[model])


@lru_cache(4096)
def _one_run(material: Material, folds: int, seed: int, holdout: bool) -> Scores:
    cv = WekaPercentageSplit(100 - 100 / folds, seed) if holdout else WekaKFold(folds, seed)
    return material.scores(cv)


class SeedScores(NamedTuple):
    holdout: np.ndarray
    cross_validation: np.ndarray
    folds: int
    holdouts_each: int
    baseline: float
    limits: Limits


def seed_scores(
    material: Material, folds: int, repeats: int, seed: int, equal_cost: bool
) -> SeedScores:
    """A holdout tests as many rows as one fold. Averaged holdouts each have a seed of their own."""
    each, holdout, crossed = folds if equal_cost else 1, [], []
    with tracked(range(seed, seed + repeats), repeats, "Seeds") as seeds:
        for run in seeds:
            own = range((run - 1) * each + 1, run * each + 1)
            holdout.append(np.mean([_one_run(material, folds, s, True).pooled for s in own]))
            crossed.append(_one_run(material, folds, run, False).pooled)
    # The axis stays as it is for other seeds and at equal cost, so that the dots can be compared.
    first = _one_run(material, folds, 1, False)
    limits = material.limits(first.reach(len(material) / folds, errors=1.8))
    return SeedScores(np.array(holdout), np.array(crossed), folds, each, first.baseline, limits)


def credit_scores(model: str, folds: int, repeats: int, seed: int, equal_cost: bool) -> SeedScores:
    return seed_scores(_credit(model), folds, repeats, seed, equal_cost)


@(
    WebFrames(folds=(2, 5, 10), repeats=(5, 10))
    .seeds_at(model=("C4.5", "C4.5, unpruned", "naive Bayes"))
    .seeds_at(folds=[2])
)
def seeds_panel(X: Any = None, y: Any = None, model: Any = None) -> Panel:
    """Holdout against cross-validation over seeds: on the loans, or on your own rows."""
    own = own_material(X, y, model)
    metric, note = (own.metric, own.note) if own else (ACCURACY, "")

    def draw(run: SeedScores, ax: Axes) -> None:
        lines = {"Holdout": run.holdout, "Cross-\nvalidation": run.cross_validation}
        scores_by_seed(ax, lines, run.baseline, metric, run.limits)
        holdout, crossed = (line.std(ddof=1) for line in lines.values())
        ax.set_title(
            f"The holdout has {holdout / crossed:.1f} times the SD of cross-validation"
            if not np.allclose(run.cross_validation, run.cross_validation[0], 1e-9, 0)
            else "Cross-validation gives the same score for every seed"
        )

    def describe(run: SeedScores) -> str:
        holdout, crossed = (mean_and_spread(metric, s) for s in run[:2])
        return (
            f"Over {len(run.holdout)} seeds, holding out {1 / run.folds:.0%} gives {holdout}, with "
            f"{counted(run.holdouts_each, 'fit')} for each dot. Cross-validation gives {crossed}, "
            f"with {run.folds} fits for each dot.{note}"
        )

    controls: dict[str, Control] = {
        "folds": Slider(FOLDS.label, (2, 5, 10, 20), 10),
        "repeats": Slider("Seeds tried", (5, 10, 20), 10),
        "seed": Slider("First seed", SEEDS, 1),
        **({} if own else {"model": Choice("Model", tuple(_CREDIT_MODELS), "C4.5")}),
        "equal_cost": Toggle("Equal cost", False),
    }
    compute = partial(seed_scores, own) if own else credit_scores
    return Panel(controls, compute, draw, describe, slow=True, height=3.2)


@lru_cache(4)
def _samples(rows: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [clinic().sample(rows, each) for each in batch_of_seeds(seed)]


@lru_cache(64)
def _truths(model: str, rows: int, seed: int) -> np.ndarray:
    return _TABLES[model].true_accuracies(clinic(), _samples(rows, seed))


@lru_cache(16)
def _scores(model: str, rows: int, folds: int, repeats: int, seed: int) -> np.ndarray:
    """Samples by repeats by folds."""
    samples = zip(_samples(rows, seed), batch_of_seeds(seed), strict=True)
    table = _TABLES[model]
    return np.array(
        [table.fold_scores(X, y, deal_folds(y, folds, repeats, each)) for (X, y), each in samples]
    )


class Misses(NamedTuple):
    points: dict[str, np.ndarray]
    typical: np.ndarray
    fits: tuple[int, ...]
    rows: int


def misses(folds: int, repeats: int, rows: int, seed: int) -> Misses:
    """One fold of one shuffle is a holdout."""
    scores, truths = (
        _scores("64 cells", rows, folds, repeats, seed),
        _truths("64 cells", rows, seed),
    )
    estimates = {
        "One holdout": scores[:, 0, 0],
        "Repeated holdout": scores[:, :, 0].mean(axis=1),
        "Cross-validation": scores[:, 0].mean(axis=1),
        "Repeated\ncross-validation": scores.mean(axis=(1, 2)),
    }
    points = {name: 100 * (values - truths) for name, values in estimates.items()}
    typical = np.sqrt(np.mean(np.square(list(points.values())), axis=1))
    return Misses(points, typical, (1, repeats, folds, repeats * folds), rows)


@(
    WebFrames(folds=(2, 10, 20), repeats=(1, 2, 5, 10, 20), rows=(384, 768, 1536))
    .seeds_at(folds=[20])
    .seeds_at(rows=[1536])
)
def misses_panel() -> Panel:
    def draw(run: Misses, ax: Axes) -> None:
        widest = 12 * np.sqrt(max(_WITTENS_ROWS / run.rows, 1))
        _draw_misses_by_method(ax, run.points, run.typical, widest)
        ratio = run.typical[0] / run.typical[2]
        ax.set_title(f"One holdout has {ratio:.1f} times the error of cross-validation")

    def describe(run: Misses) -> str:
        parts = [
            f"{' '.join(name.lower().split())} {size:.1f} ({counted(fits, 'fit')})"
            for name, size, fits in zip(run.points, run.typical, run.fits, strict=True)
        ]
        return f"Typical error over {BATCH} new samples, in points: {'; '.join(parts)}."

    rows = Slider("Patients", (96, 192, 384, _WITTENS_ROWS, 1536), _WITTENS_ROWS)
    controls = {"folds": FOLDS, "repeats": _REPEATS, "rows": rows, "seed": SEED}
    return Panel(controls, misses, draw, describe, height=3.9)


def _by_seed(scores: np.ndarray) -> np.ndarray:
    if len(scores) < 2:
        raise InputError("One seed has no SD. Choose two or more repeats, or another interval.")
    return scores.mean(axis=1)


def _one_deviation(scores: np.ndarray) -> Interval:
    spread = _by_seed(scores).std(ddof=1)
    return Interval(scores.mean() - spread, scores.mean() + spread)


def _on_effective_rows(scores: np.ndarray) -> Interval:
    folds = scores.shape[1]
    return wilson_interval(scores.mean(), _WITTENS_ROWS / (1 + folds / (folds - 1)))


# Each takes one sample's scores, as repeats by folds.
_RECIPES: dict[str, Callable[[np.ndarray], Interval]] = {
    "mean ± SD over seeds": _one_deviation,
    "t over seeds": lambda scores: t_interval(_by_seed(scores)),
    "Wilson": lambda scores: wilson_interval(scores.mean(), _WITTENS_ROWS),
    "corrected": lambda scores: corrected_interval(scores.ravel(), 1 / (scores.shape[1] - 1)),
    "effective rows": _on_effective_rows,
}


class SampleIntervals(NamedTuple):
    intervals: np.ndarray
    truths: np.ndarray
    held: np.ndarray


def coverage(interval: str, model: str, folds: int, repeats: int, seed: int) -> SampleIntervals:
    scores = _scores(model, _WITTENS_ROWS, folds, repeats, seed)
    intervals = np.array([_RECIPES[interval](sample) for sample in scores])
    truths = _truths(model, _WITTENS_ROWS, seed)
    return SampleIntervals(
        intervals, truths, (intervals[:, 0] <= truths) & (truths <= intervals[:, 1])
    )


@WebFrames(repeats=(1, 2, 5, 10, 20), folds=(10, 20)).seeds_at(
    interval=["effective rows"], repeats=(1, 2, 5, 10, 20)
)
def coverage_panel() -> Panel:
    def draw(run: SampleIntervals, ax: Axes) -> None:
        _draw_intervals_and_truths(ax, *run)
        margin = 100 * np.diff(run.intervals).mean() / 2
        ax.set_title(
            f"{run.held.sum()} of {BATCH} contain the truth; the margin is {margin:.1f} points"
        )

    def describe(run: SampleIntervals) -> str:
        margin = 100 * np.diff(run.intervals).mean() / 2
        return (
            f"The interval contains the true accuracy in {run.held.sum()} of {BATCH} new samples. "
            f"Its average margin is {margin:.1f} points on each side."
        )

    controls = {
        "interval": Choice("Interval", tuple(_RECIPES), "t over seeds"),
        "model": Choice("Table", tuple(_TABLES), "64 cells"),
        "repeats": _REPEATS,
        "folds": FOLDS,
        "seed": SEED,
    }
    return Panel(controls, coverage, draw, describe, height=3.9)


def _draw_misses_by_method(
    ax: Axes,
    misses: Mapping[str, np.ndarray],
    typical: np.ndarray,
    widest: float,
) -> None:
    """Each sample's estimate minus its truth, and the typical size of that, all in points."""
    ax.set(xlim=(-widest, widest), xlabel="Estimate minus true accuracy (points)")
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    boxes(ax, -typical, np.arange(len(misses)) - 0.42, 2 * typical, 0.84, "#DDDDDD")
    numbers = [f"{size:.1f} points" for size in typical]
    strips(ax, misses, numbers, markersize=4.5, mew=0)
    ax.plot([0, 0], [-0.75, len(misses) - 0.5], color=TRUTH, linewidth=1.5)
    beside(ax, 0, -0.62, "the truth", "right")
    key(ax, {"one sample": (TEST, "o"), "± the typical error": ("#DDDDDD", "box")})


def _draw_intervals_and_truths(
    ax: Axes, intervals: np.ndarray, truths: np.ndarray, held: np.ndarray
) -> None:
    """Each sample has a truth of its own, so each interval is drawn as a distance from that."""
    count, points = len(truths), 100 * (intervals - truths[:, None])
    samples, centres = np.arange(1, count + 1), points.mean(axis=1)
    boxes(
        ax, samples - 0.3, points[:, 0], 0.6, np.ptp(points, axis=1), np.where(held, TEST, _WRONG)
    )
    ax.plot(samples[held], centres[held], "_", color=TEST, markersize=3)
    ax.plot(samples[~held], centres[~held], "x", color=_WRONG, markersize=5)
    ax.set(xlim=(-1, 1.09 * count), ylim=(-_WIDEST_INTERVAL, _WIDEST_INTERVAL))
    ax.set(xticks=[1, *range(25, count + 1, 25)], yticks=range(-10, 11, 5))
    ax.set(xlabel="New sample of patients", ylabel="Points above the truth")
    for chosen, colour in (held, TEST_INK), (~held, _WRONG):
        arrowheads(ax, samples[chosen, None], points[chosen], colour, size=7)
    ax.plot([-1, count + 1], [0, 0], color=TRUTH, linewidth=1.2)
    beside(ax, count, 0, "truth", "right", in_layout=True)
    holds = {"contains the truth": (TEST, "box")} if held.any() else {}
    key(ax, holds | ({} if held.all() else {"does not contain it": (_WRONG, "x")}))
