"""The panels of lesson 13, and its simulated benchmark."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats
from sklearn.linear_model import LogisticRegression

from helpers.panels.controls import SEED, Control, Slider, Toggle, WebFrames
from helpers.panels.panel import Panel
from helpers.plots import BASELINE, TEST, TRUTH, boxes
from helpers.plots.comparing import gap_intervals
from helpers.plots.labels import beside
from helpers.plots.pictures import is_narrow
from helpers.population import clinic
from helpers.text.wording import counted

_FRESH_TEST_SETS = 20_000
_BENCHMARKS = 100
_SECOND_ACCURACY = 0.75
# Shares of the variance in how hard a system finds a question.
_OF_THE_QUESTION, _OF_THE_PASSAGE, _OF_LUCK = 0.5, 0.35, 0.15


@cache
def _clinic_model() -> LogisticRegression:
    return LogisticRegression().fit(*clinic().sample(500, seed=0))


def _confusion_shares(X: np.ndarray, ill: np.ndarray) -> np.ndarray:
    """TP, FP, FN and TN, as shares of the rows. `ill` is 0 or 1, or a chance."""
    said = _clinic_model().predict(X)
    cells = [said * ill, said * (1 - ill), (1 - said) * ill, (1 - said) * (1 - ill)]
    return np.mean(cells, axis=1)


def _f1(confusion: np.ndarray) -> np.ndarray:
    tp, fp, fn, _ = confusion.T
    return 2 * tp / (2 * tp + fp + fn)


@cache
def _truth_and_fresh_scores(rows: int) -> tuple[float, np.ndarray]:
    shares = _confusion_shares(*clinic().census)
    fresh = np.random.default_rng(0).multinomial(rows, shares, _FRESH_TEST_SETS)
    return float(_f1(shares)), _f1(fresh)


class TwoSpreads(NamedTuple):
    truth: float
    fresh: np.ndarray
    score: float
    resampled: np.ndarray


def two_spreads(rows: int, resamples: int, seed: int) -> TwoSpreads:
    """F1 on fresh test sets, and on resamples of the one test set that the seed draws."""
    sample = _confusion_shares(*clinic().sample(rows, seed))
    # F1 needs only the four counts, and drawing rows with replacement makes those multinomial.
    resampled = np.random.default_rng(seed).multinomial(rows, sample, resamples)
    return TwoSpreads(*_truth_and_fresh_scores(rows), float(_f1(sample)), _f1(resampled))


def _middle(scores: np.ndarray) -> np.ndarray:
    return np.percentile(scores, [2.5, 97.5])


def _heap(ax: Axes, scores: np.ndarray, floor: float, colour: str, name: str) -> None:
    """A histogram that stands on `floor`, over a bar for its middle 95%."""
    counts, edges = np.histogram(scores, bins=50, range=(0, 1))
    # In the narrow form the name has a line to itself, above a lower heap.
    height, name = (0.56, " ".join(name.split())) if is_narrow(ax) else (0.72, name)
    boxes(ax, edges[:-1], floor, np.diff(edges), height * counts / counts.max(), colour)
    low, high = _middle(scores)
    boxes(ax, low, floor - 0.12, high - low, 0.06, colour)
    ax.text(low - 0.008, floor - 0.1, f"{low:.2f}", ha="right", va="center")
    ax.text(high + 0.008, floor - 0.1, f"{high:.2f}", va="center")
    beside(ax, 0.005, floor + 0.72, name, "below right", gap=0, backed=is_narrow(ax))


@WebFrames().seeds_at(rows=(100, 400), resamples=(2000, 10000))
def resampling_panel() -> Panel:
    def draw(run: TwoSpreads, ax: Axes) -> None:
        _heap(ax, run.fresh, 1.3, BASELINE, "New test sets,\nwhich only a simulation has")
        _heap(
            ax,
            run.resampled,
            0.25,
            TEST,
            f"Resamples of your one test set,\nwhose F1 is {run.score:.2f}",
        )
        ax.plot([run.truth] * 2, [0, 2.1], "--", color=TRUTH, linewidth=1.2)
        ax.text(run.truth, 2.12, f"true F1, {run.truth:.2f}", ha="center", va="bottom")
        ax.set(
            xlim=(0, 1),
            ylim=(0, 2.3),
            yticks=[],
            xlabel="F1, with a bar under the middle 95% of each histogram",
        )
        ax.spines["left"].set_visible(False)
        low, high = _middle(run.resampled)
        ax.set_title(
            f"The bootstrap interval {'contains' if low <= run.truth <= high else 'misses'} the "
            f"truth. Widths: {high - low:.2f} resampled, {np.ptp(_middle(run.fresh)):.2f} new"
        )

    def describe(run: TwoSpreads) -> str:
        (low, high), (lowest, highest) = _middle(run.resampled), _middle(run.fresh)
        return (
            f"Your test set gives an F1 of {run.score:.2f}, with a bootstrap interval of {low:.2f} "
            f"to {high:.2f}. The true F1 is {run.truth:.2f}, and 95% of new test sets score "
            f"from {lowest:.2f} to {highest:.2f}."
        )

    controls = {
        "rows": Slider("Test rows", (50, 100, 200, 400, 800), 100),
        "resamples": Slider("Resamples", (20, 100, 500, 2000, 10_000), 2000, "{:,}"),
        "seed": SEED,
    }
    return Panel(controls, two_spreads, draw, describe)


def right_answers(
    passages: int, per_passage: int, gap: float, random: np.random.Generator
) -> np.ndarray:
    """Two systems by passages by questions: True where the system is right.

    Both find the same questions hard, and each has its own good and bad passages. The parts add up
    to a standard normal hardness, so the true accuracies are exactly 75% + `gap` and 75%.
    """
    hardness = (
        random.normal(0, _OF_THE_QUESTION**0.5, (passages, per_passage))
        + random.normal(0, _OF_THE_PASSAGE**0.5, (2, passages, 1))
        + random.normal(0, _OF_LUCK**0.5, (2, passages, per_passage))
    )
    skill = stats.norm.ppf([_SECOND_ACCURACY + gap, _SECOND_ACCURACY])
    return hardness < skill[:, None, None]


def simulated_benchmark(passages: int, per_passage: int, gap: float, seed: int) -> pd.DataFrame:
    """A row for each true-or-false question: its passage, the key, and A's and B's answers."""
    random = np.random.default_rng(seed)
    first, second = right_answers(passages, per_passage, gap, random).reshape(2, -1)
    key = random.random(len(first)) < 0.5
    passage = np.repeat(np.arange(passages), per_passage)
    return pd.DataFrame({"passage": passage, "key": key, "A": key == first, "B": key == second})


class Benchmarks(NamedTuple):
    true_gap: float
    gaps: np.ndarray
    intervals: np.ndarray
    reach: float  # how far the picture goes from the true gap, in points
    whole_ones: bool  # passages are kept whole, but each has only one question

    @property
    def names_a(self) -> np.ndarray:
        return self.intervals[:, 0] > 0

    @property
    def names_b(self) -> np.ndarray:
        return self.intervals[:, 1] < 0


def benchmarks(
    questions: int, gap: int, seed: int, per_passage: int = 1, whole: bool = False
) -> Benchmarks:
    """A t interval for A minus B on each of many benchmarks. `gap` is in points."""
    passages, true_gap = questions // per_passage, gap / 100
    random = np.random.default_rng(seed)
    first, second = right_answers(_BENCHMARKS * passages, per_passage, true_gap, random)
    by_question = (first.astype(np.int8) - second).reshape(_BENCHMARKS, passages, per_passage)
    units = by_question.mean(axis=2) if whole else by_question.reshape(_BENCHMARKS, -1)
    count = units.shape[1]
    gaps = by_question.mean(axis=(1, 2))  # from whole numbers, so that a tie is exactly 0
    margins = stats.t.ppf(0.975, count - 1) * units.std(axis=1, ddof=1) / np.sqrt(count)
    intervals = np.c_[gaps - margins, gaps + margins]
    # About five standard errors, for this simulation's disagreement and likeness within a passage.
    reach = 260 * np.sqrt((0.7 + 0.3 * per_passage) / questions)
    return Benchmarks(true_gap, gaps, intervals, reach, whole and per_passage == 1)


def _draw_benchmarks(run: Benchmarks, ax: Axes) -> None:
    decided = run.names_a | run.names_b
    gap_intervals(ax, run.intervals, decided, run.true_gap, run.reach)
    ax.set(xlabel="Simulated benchmarks, sorted by their gap", ylabel="A minus B (points)")
    if run.true_gap:
        ax.set_title(
            f"A is truly better, and {run.names_a.sum()} of {len(decided)} benchmarks show it"
        )
    else:
        ax.set_title(
            f"A and B are equal, and {decided.sum()} of {len(decided)} benchmarks name a winner"
        )


def _describe_benchmarks(run: Benchmarks) -> str:
    points = counted(round(100 * run.true_gap), "point")
    truth = f"A is truly {points} better" if run.true_gap else "A and B are equally good"
    return (
        f"{truth}. B has the higher score on {np.sum(run.gaps < 0)} of {len(run.gaps)} simulated "
        f"benchmarks. The interval names A as the winner on {run.names_a.sum()}, and B on "
        f"{run.names_b.sum()}. Its mean margin is {50 * np.diff(run.intervals).mean():.1f} points."
    ) + " Each passage has one question, so keeping it whole changes nothing." * run.whole_ones


_QUESTIONS = Slider("Questions", (250, 500, 1000, 2000, 5000), 500, "{:,}")
_gap_slider = partial(Slider, "True gap (points)", range(6))


@WebFrames().seeds_at(questions=(500, 5000), gap=(0, 2))
def leaderboard_panel() -> Panel:
    controls = {"questions": _QUESTIONS, "gap": _gap_slider(2), "seed": SEED}
    return Panel(controls, benchmarks, _draw_benchmarks, _describe_benchmarks)


@WebFrames(per_passage=(1, 2, 5, 10, 25), questions=(500, 2000, 5000), gap=(0, 2, 5)).seeds_at(
    whole=(False, True)
)
def passages_panel() -> Panel:
    controls: dict[str, Control] = {
        "per_passage": Slider("Per passage", (1, 2, 5, 10, 25), 10),
        "questions": _QUESTIONS,
        "gap": _gap_slider(0),
        "seed": SEED,
        "whole": Toggle("Keep passages whole", False),
    }
    return Panel(controls, benchmarks, _draw_benchmarks, _describe_benchmarks)
