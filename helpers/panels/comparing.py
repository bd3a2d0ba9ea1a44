"""The panels of lesson 09."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from helpers.evaluation import t_interval
from helpers.evaluation.intervals import one_pass_interval
from helpers.panels.controls import FOLDS, SEED, SEEDS, Choice, Slider, WebFrames
from helpers.panels.panel import Panel
from helpers.plots.comparing import gap_intervals
from helpers.plots.labels import beside
from helpers.plots.marks import FAINT, arrowheads, boxes, key
from helpers.plots.pictures import is_narrow
from helpers.plots.seeds import Limits
from helpers.plots.style import BASELINE, TRUTH, VALIDATION
from helpers.population import clinic
from helpers.simulation import BATCH, LookupTable, batch_of_seeds, deal_folds, twin_clinic

_CANDIDATES = [LookupTable(pair, bands=3) for pair in combinations(range(8), 2)]
_TWINS = LookupTable((0, 1)), LookupTable((2, 3))
_TILTS = {"none": 0.0, "small": 0.1, "medium": 0.3, "large": 0.6}


class Contest(NamedTuple):
    scores: np.ndarray
    truths: np.ndarray
    winner: int


@lru_cache(maxsize=128)
def _patients(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    return clinic().sample(rows, seed)


@cache
def _truths(rows: int, seeds: range) -> np.ndarray:
    """Seeds by candidates."""
    samples = [_patients(rows, seed) for seed in seeds]
    return np.transpose([table.true_accuracies(clinic(), samples) for table in _CANDIDATES])


@lru_cache(maxsize=128)
def _scores(rows: int, folds: int, seeds: range) -> np.ndarray:
    """Seeds by candidates."""
    scores = []
    for seed in seeds:
        X, y = _patients(rows, seed)
        deal = deal_folds(y, folds, 1, seed)
        scores.append([table.fold_scores(X, y, deal).mean() for table in _CANDIDATES])
    return np.array(scores)


def contests(candidates: int, rows: int, folds: int, seeds: range = SEEDS) -> list[Contest]:
    """Each seed draws the patients, their folds, and the order in which candidates join."""
    runs = []
    for seed, scores, truths in zip(
        seeds, _scores(rows, folds, seeds), _truths(rows, seeds), strict=True
    ):
        field = np.random.default_rng(seed).permutation(len(_CANDIDATES))[:candidates]
        # Rounding lets the first of two equal scores win on every machine.
        runs.append(Contest(scores[field], truths[field], int(scores[field].round(9).argmax())))
    return runs


class Curse(NamedTuple):
    contest: Contest
    misses: np.ndarray  # of every seed's winner, in points
    place: int
    across: tuple[float, float]
    up: tuple[float, float]


def curse(candidates: int, rows: int, folds: int, seed: int) -> Curse:
    def span(values: np.ndarray) -> tuple[float, float]:
        return np.floor(50 * values.min() - 0.2) / 50, np.ceil(50 * values.max() + 0.2) / 50

    runs, place = contests(candidates, rows, folds), SEEDS.index(seed)
    misses = np.array([100 * (run.scores - run.truths)[run.winner] for run in runs])
    limits = span(_scores(rows, folds, SEEDS)), span(_truths(rows, SEEDS))
    return Curse(runs[place], misses, place, *limits)


def _draw_scores_against_truths(
    ax: Axes, scores: np.ndarray, truths: np.ndarray, winner: int, across: Limits, up: Limits
) -> None:
    score, truth = scores[winner], truths[winner]
    ax.plot([0, 1], [0, 1], "--", color=BASELINE, linewidth=1.2)
    height = up[1] - up[0]
    start, side = max(across[0], up[0]) + (0.07 if is_narrow(ax) else 0.04) * height, "right"
    if is_narrow(ax) and truth < start + 0.05 * height:  # the winner's words are there
        start, side = min(across[1], up[1]) - 0.07 * height, "left"
    beside(ax, start, start, "score = truth", side, BASELINE)
    ax.plot(scores, truths, "o", color=VALIDATION, alpha=0.8, markersize=7)
    ax.plot([truth, score], [truth, truth], color=TRUTH, linewidth=2)
    ax.plot(score, truth, "*", color=TRUTH, markersize=19)
    level = "above" if truth < up[0] + 0.75 * (up[1] - up[0]) else "below"
    words = f"scores {score:.1%}\ntruly {truth:.1%}"
    beside(ax, score, truth, words, f"{level} right", backed=True, weight="bold")
    room = 0.45 if is_narrow(ax) else 0.3  # for those words
    across = across[0], across[1] + room * (across[1] - across[0])
    ax.set(xlim=across, ylim=up, xlabel="Cross-validated accuracy", ylabel="True accuracy")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_misses_by_seed(ax: Axes, misses: np.ndarray, chosen: int) -> None:
    """Each winner's score minus its truth, in points, on one scale for all settings."""
    seeds = np.arange(1, len(misses) + 1)
    boxes(ax, seeds - 0.4, 0, 0.8, misses, np.where(seeds == chosen + 1, TRUTH, FAINT))
    ax.plot([0, len(seeds) + 1], [0, 0], color=TRUTH, linewidth=1)
    ax.set(xlim=(0, len(seeds) + 1), ylim=(-12, 18), yticks=[-10, 0, 10])
    ax.set(xticks=[1, *seeds[4::5]], xlabel="Seed", ylabel="Winner's score − truth (points)")
    arrowheads(ax, seeds, misses, TRUTH)
    entries = {"a candidate": (VALIDATION, "o"), "the winner": (TRUTH, "*")}
    key(ax, {**entries, "this seed": (TRUTH, "box"), "other seeds": (FAINT, "box")})


@WebFrames(rows=(100, 400, 1600), folds=(5, 10)).seeds_at(candidates=(1, 28)).seeds_at(rows=[1600])
def winner_panel() -> Panel:
    def draw(run: Curse, left: Axes, right: Axes) -> None:
        _draw_scores_against_truths(left, *run.contest, run.across, run.up)
        _draw_misses_by_seed(right, run.misses, run.place)
        miss = run.misses[run.place]
        left.set_title(
            f"The winner's score is {abs(miss):.1f} points too {'high' if miss > 0 else 'low'}"
        )
        right.set_title(f"Too high for {np.sum(run.misses > 0)} of {len(SEEDS)} seeds")

    def describe(numbers: Curse) -> str:
        run = numbers.contest
        score, truth = run.scores[run.winner], run.truths[run.winner]
        result = f"scores {score:.1%}, and its true accuracy is {truth:.1%}."
        if len(run.scores) == 1:
            return f"The only candidate {result}"
        return (
            f"The best of {len(run.scores)} candidates {result} "
            f"By true accuracy it is in place {np.sum(run.truths > truth) + 1}."
        )

    controls = {
        "candidates": Slider("Candidates", (1, 2, 4, 8, 16, len(_CANDIDATES)), len(_CANDIDATES)),
        "rows": Slider("Patients", (100, 200, 400, 800, 1600), 100),
        "folds": Slider(FOLDS.label, FOLDS.values, 5),
        "seed": SEED,
    }
    return Panel(controls, curse, draw, describe, columns=2, height=3.9, width_ratios=[3, 2])


@lru_cache(4)
def _twin_samples(tilt: float, rows: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [twin_clinic(tilt).sample(rows, each) for each in batch_of_seeds(seed)]


@cache
def _true_gap(tilt: float, rows: int) -> float:
    """The mean over samples of the final models' difference. Symmetry makes it 0 with no tilt."""
    if not tilt:
        return 0
    samples = _twin_samples(tilt, rows, 1)
    first, second = (table.true_accuracies(twin_clinic(tilt), samples) for table in _TWINS)
    return float(np.mean(first - second))


class Alarms(NamedTuple):
    intervals: np.ndarray  # plain and corrected, by sample, by end
    decided: np.ndarray
    true_gap: float
    rows: int


def alarms(difference: str, rows: int, repeats: int, folds: int, seed: int) -> Alarms:
    tilt, found = _TILTS[difference], []
    for (X, y), each in zip(_twin_samples(tilt, rows, seed), batch_of_seeds(seed), strict=True):
        deal = deal_folds(y, folds, repeats, each)
        first, second = (table.fold_scores(X, y, deal).ravel() for table in _TWINS)
        found.append(
            [t_interval(first - second), one_pass_interval(first - second, 1 / (folds - 1))]
        )
    intervals = np.swapaxes(found, 0, 1)
    decided = (intervals[..., 0] > 0) | (intervals[..., 1] < 0)
    return Alarms(intervals, decided, _true_gap(tilt, rows), rows)


@WebFrames(rows=(200, 800), folds=(5, 10, 20)).seeds_at(repeats=(1, 10))
def alarms_panel() -> Panel:
    def draw(run: Alarms, *axes: Axes) -> None:
        what = "Winners named" if run.true_gap else "False positives"
        reach = 480 / np.sqrt(run.rows)  # points: holds nearly every interval from ten folds
        for ax, name, intervals, decided in zip(axes, ("plain", "one pass"), *run[:2], strict=True):
            gap_intervals(ax, intervals, decided, run.true_gap, reach)
            ax.set_title(f"{what}, {name}: {decided.sum()} of {BATCH}")
        axes[0].set_ylabel("First minus second (points)")

    def describe(run: Alarms) -> str:
        plain, corrected = run.decided.sum(axis=1)
        counts = (
            f"The plain test names a winner in {plain} of {BATCH} samples, and the one-pass test "
            f"in {corrected}."
        )
        if not run.true_gap:
            return f"The two tables are equally good. {counts} Each of those is a false positive."
        plain, corrected = (run.intervals[..., 1] < 0).sum(axis=1)
        wrong = f"They name the wrong one in {plain} and {corrected}."
        return (
            f"The first table is truly better, by about {100 * run.true_gap:.0f} points. {counts} "
            + (wrong if plain or corrected else "Neither ever names the wrong one.")
        )

    controls = {
        "difference": Choice("True difference", tuple(_TILTS), "none"),
        "rows": Slider("Patients", (100, 200, 400, 800), 200),
        "repeats": Slider("Repeats", (1, 2, 5, 10), 5),
        "folds": FOLDS,
        "seed": SEED,
    }
    return Panel(controls, alarms, draw, describe, columns=2, sharey=True)
