"""The panels of lesson 06."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.linear_model import LinearRegression

from helpers.evaluation import Evaluation, evaluate, evaluate_predictions
from helpers.panels.controls import FOLDS, SEED, SEEDS, Slider, WebFrames
from helpers.panels.material import folds_for, own_material
from helpers.panels.panel import Panel
from helpers.plots.labels import DIGIT_SPACE, amount, apart, beside, in_full, shortened
from helpers.plots.marks import FAINT, arrowheads, as_one_line, boxes, key, round_bars
from helpers.plots.regression import WORST, room_for, row_dots
from helpers.plots.seeds import Limits
from helpers.plots.style import CLASSES, TEST, TRUTH, literal
from helpers.tables import load
from helpers.text.wording import counted
from helpers.weka import WekaKFold

_JOURNEYS = 41
_FEW_SEEDS = SEEDS[:5]  # a caller's model may be slow to fit
_MAE, _RMSE = CLASSES[6], CLASSES[0]
_MISS_SCALES = 40, 80, 120, 200, 400  # few, so that a growing miss is seen to grow


class Distorted(NamedTuple):
    actual: np.ndarray
    predicted: np.ndarray
    mae: float
    rmse: float
    correlation: float
    r2: float


def distorted(outlier: float, offset: float, scale: float, noise: float) -> Distorted:
    """Journey times in minutes, and predictions of them that are spoilt in four known ways."""
    actual = np.linspace(10, 90, _JOURNEYS)
    scatter = noise * np.random.default_rng(1).standard_normal(_JOURNEYS)
    predicted = scale * actual + offset + scatter
    predicted[_JOURNEYS // 2] += outlier
    scores = evaluate_predictions(actual, predicted, task="regression").metrics
    return Distorted(actual, predicted, *scores[["mae", "rmse", "correlation", "r2"]])


@WebFrames(
    outlier=(0, 30, 50, 100),
    offset=(-30, 0, 30, 50),
    scale=(-1, 0, 0.5, 1, 2),
    noise=(0, 10, 30),
)
def distortion_panel() -> Panel:
    def correlation(run: Distorted) -> str:
        return "undefined" if np.isnan(run.correlation) else f"{run.correlation:z.2f}"

    def draw(run: Distorted, left: Axes, right: Axes) -> None:
        _draw_distorted_predictions(left, right, *run[:4])
        left.set_title(f"Correlation {correlation(run)}, R² {run.r2:z.2f}".replace("-", "−"))
        if np.isclose(run.rmse, run.mae):
            right.set_title("Equal errors: RMSE = MAE" if run.mae else "No errors at all")
        else:
            right.set_title(f"The RMSE is {run.rmse / run.mae:.2f} times the MAE")

    def describe(run: Distorted) -> str:
        constant = ", because every prediction is the same" if np.isnan(run.correlation) else ""
        worse = ": worse than always predicting the mean" if run.r2 < 0 else ""
        return (
            f"The MAE is {run.mae:.1f} minutes and the RMSE is {run.rmse:.1f}. "
            f"The correlation is {correlation(run)}{constant}. R² is {run.r2:z.2f}{worse}."
        )

    controls = {
        "outlier": Slider("Outlier", range(0, 101, 10), 0, "{:+}"),
        "offset": Slider("Offset", range(-50, 51, 10), 0, "{:+}"),
        "scale": Slider("Scale", (-1, -0.5, 0, 0.5, 0.75, 1, 1.25, 1.5, 2), 1, "× {:g}"),
        "noise": Slider("Noise", range(0, 31, 5), 10),
    }
    return Panel(controls, distorted, draw, describe, columns=2)


class RoundErrors(NamedTuple):
    """The arrays of rows are in the order of testing."""

    actual: np.ndarray
    predicted: np.ndarray
    fold_of_row: np.ndarray
    fold_rmses: np.ndarray
    rmse: float
    mae: float

    @classmethod
    def of(cls, result: Evaluation) -> "RoundErrors":
        rows = result.predictions
        return cls(
            rows["actual"].to_numpy(),
            rows["predicted"].to_numpy(),
            rows["split"].to_numpy() - 1,
            result.folds["rmse"].to_numpy(),
            result.metrics["rmse"],
            result.metrics["mae"],
        )

    @property
    def scores(self) -> dict[str, float]:
        averaged = self.fold_rmses.mean()
        return {"MAE\npooled": self.mae, "RMSE\npooled": self.rmse, "RMSE\naveraged": averaged}


@cache
def _computers() -> tuple[np.ndarray, np.ndarray]:
    cpu = load("cpu")
    return cpu.drop(columns="class").to_numpy(), cpu["class"].to_numpy()


@cache
def cpu_rounds(folds: int, seed: int) -> RoundErrors:
    return RoundErrors.of(evaluate(LinearRegression(), *_computers(), cv=WekaKFold(folds, seed)))


@WebFrames().seeds_at(folds=(5, 10, 20))
def rounds_panel(X: Any = None, y: Any = None, model: Any = None) -> Panel:
    """Pooled and averaged errors: on `cpu`, or for your own rows and regressor."""
    own = own_material(X, y, model, classify=False)
    if own is None:
        return _panel_of_rounds(cpu_rounds, FOLDS, SEEDS, "computer", "points")

    @lru_cache(maxsize=32)
    def own_rounds(folds: int, seed: int) -> RoundErrors:
        return RoundErrors.of(evaluate(own.model, own.X, own.y, cv=folds, seed=seed))

    unit = shortened(own.y.name, 16) if isinstance(own.y.name, str) else ""
    return _panel_of_rounds(own_rounds, folds_for(len(own)), _FEW_SEEDS, "row", unit)


def _panel_of_rounds(
    rounds: Callable[[int, int], RoundErrors],
    fold_counts: Slider,
    seeds: range,
    row: str,
    unit: str,
) -> Panel:
    """The faint seeds keep the usual number of folds, so they are fitted only once."""
    usual = fold_counts.default

    @cache
    def usual_runs() -> list[RoundErrors]:
        return [rounds(usual, seed) for seed in seeds]

    def compute(folds: int, seed: int) -> RoundErrors:
        usual_runs()  # here, where a failed fit becomes a sentence
        return rounds(folds, seed)

    def draw(run: RoundErrors, left: Axes, middle: Axes, right: Axes) -> None:
        others, rmses = usual_runs(), run.fold_rmses
        across = room_for(others[0].predicted, 0.1)
        # A round that one huge miss rules has an RMSE that grows with the root of the folds.
        top = 1.25 * others[0].fold_rmses.max() * max(len(rmses) / usual, 1) ** 0.5
        in_worst = run.fold_of_row == rmses.argmax()
        _draw_worst_round(left, run.actual, run.predicted, in_worst, across)
        _draw_round_errors(middle, rmses, top or 1)
        faint = np.array([list(other.scores.values()) for other in others])
        named = f"{len(seeds)} seeds with {usual} folds"
        _draw_scores_among_seeds(right, run.scores, faint, named)
        _name_error_axes(left, middle, right, unit)
        left.set_title(f"Round {rmses.argmax() + 1} is worst")
        middle.set_title("Each round's RMSE")
        averaged = rmses.mean() / run.rmse if run.rmse else 1
        change = round(100 * (averaged - 1))
        gap = f"{abs(change)}% {'higher' if change > 0 else 'lower'}" if change else "about equal"
        right.set_title(f"Averaged: {gap}")

    def describe(run: RoundErrors) -> str:
        rmses = run.fold_rmses
        return (
            f"Pooled over all {counted(len(run.actual), row)}, the MAE is {amount(run.mae)} and "
            f"the RMSE is {amount(run.rmse)}. The {len(rmses)} rounds have RMSEs from "
            f"{amount(rmses.min())} to {amount(rmses.max())}, which average {amount(rmses.mean())}."
        )

    controls = {"folds": fold_counts, "seed": SEED}
    shape: dict[str, Any] = {"width_ratios": [10, 9, 11], "stacked": (2.7, 2.3, 2.7)}
    return Panel(controls, compute, draw, describe, columns=3, **shape)


def _draw_distorted_predictions(
    left: Axes, right: Axes, actual: np.ndarray, predicted: np.ndarray, mae: float, rmse: float
) -> None:
    """Each miss as a line to the diagonal, and again as a bar beside the MAE and the RMSE."""
    low = min(25 * np.floor(predicted.min() / 25), 0)
    high = max(25 * np.ceil(predicted.max() / 25), 100)
    left.plot(*as_one_line([((a, p), (a, a)) for a, p in np.c_[actual, predicted]]), color=FAINT)
    left.plot([0, 100], [0, 100], color=TRUTH, linewidth=1.2)
    row_dots(left, predicted, actual, markersize=7)
    beside(left, 98, 98, "no error", "left", backed=True)
    left.set(xlim=room_for([low, high], 0.03), ylim=(0, 103))
    left.set(xlabel="Predicted (minutes)", ylabel="Actual (minutes)")

    misses = np.abs(actual - predicted)
    top = next(scale for scale in _MISS_SCALES if scale >= misses.max())
    boxes(right, actual - 0.75, 0, 1.5, misses, TEST)
    heights = apart([mae, rmse], 0.09 * top, 0, 1.05 * top)
    lines = ("MAE", mae, _MAE, "--"), ("RMSE", rmse, _RMSE, "-")
    for (name, size, colour, line), height in zip(lines, heights, strict=True):
        right.plot([8, 92], [size, size], line, color=colour)
        beside(right, 92, height, f"{name} {size:.1f}", "right", colour, gap=3, weight="bold")
    right.set(xlim=(7, 132), ylim=(0, top), xticks=[10, 50, 90], yticks=np.linspace(0, top, 5))
    # A panel is laid out once, so the ticks keep room for three digits.
    right.yaxis.set_major_formatter(lambda minutes, _: f"{minutes:.0f}".rjust(3, DIGIT_SPACE))
    right.set(xlabel="Actual (minutes)", ylabel="Size of the error (minutes)")


def _draw_worst_round(
    ax: Axes, actual: np.ndarray, predicted: np.ndarray, in_it: np.ndarray, across: Limits
) -> None:
    """All predictions, with the rows of one round picked out."""
    ax.set(xlim=across, ylim=room_for(actual))
    ax.plot(across, across, color=TRUTH, linewidth=1)
    row_dots(ax, predicted[~in_it], actual[~in_it])
    ax.plot(predicted[in_it], actual[in_it], "D", color=WORST, markersize=5)
    for rows, colour in (~in_it, TEST), (in_it, WORST):
        arrowheads(ax, predicted[rows], actual[rows], colour)
    _any_amounts(ax.xaxis, 3)
    _any_amounts(ax.yaxis, 4)


def _draw_round_errors(ax: Axes, rmses: np.ndarray, top: float) -> None:
    worst = rmses.argmax()
    # A bar that is too tall stops under its arrowhead.
    round_bars(
        ax,
        np.where(rmses > top, 0.92 * top, rmses),
        np.where(np.arange(len(rmses)) == worst, WORST, TEST),
    )
    ax.set_ylim(0, top)
    arrowheads(ax, np.arange(len(rmses)) + 1, rmses, WORST, size=14)
    side = "right" if worst < len(rmses) / 2 else "left"
    where = f"above {side}" if rmses[worst] < 0.88 * top else f"below {side}"
    edge = worst + 1 + (0.4 if side == "right" else -0.4) * (-1 if "above" in where else 1)
    height = min(rmses[worst], 0.92 * top)
    beside(ax, edge, height, amount(rmses[worst]), where, WORST, gap=2, weight="bold")
    _any_amounts(ax.yaxis, 4)


def _draw_scores_among_seeds(
    ax: Axes, scores: Mapping[str, float], others: np.ndarray, what_others: str
) -> None:
    """Each score over the faint ones of other runs. `others` is runs by scores."""
    places, values = np.arange(len(scores)), np.array(list(scores.values()))
    low, high = room_for(others, 0.16)
    ax.set(xlim=(-0.55, len(scores) - 0.45), ylim=(low, high))
    across = places + np.linspace(-0.33, 0.33, len(others))[:, None]
    ax.plot(across.ravel(), others.ravel(), "o", color=FAINT, markersize=4)
    ax.plot(places, values, "o", color=TRUTH, markersize=9)
    arrowheads(ax, places, values, TRUTH, size=10)
    for place, value in enumerate(values):
        # Away from the faint dots, unless the frame is in the way.
        usual = np.median(others[:, place])
        share = (value - low) / (high - low)
        is_above = share < 0.15 or (usual <= value and share < 0.9)
        where, height = "above" if is_above else "below", np.clip(value, low, high)
        beside(ax, place, height, amount(value), where, gap=9, weight="bold", size=10)
    ax.set_xticks(places, list(scores), size=10)
    _any_amounts(ax.yaxis, 4)
    entries = {"the worst round": (WORST, "D"), "other rounds": (TEST, "o")}
    key(ax, {**entries, "your scores": (TRUTH, "o"), what_others: (FAINT, "o")})


def _name_error_axes(left: Axes, middle: Axes, right: Axes, unit: str) -> None:
    for write, name in (
        (left.set_xlabel, "Predicted"),
        (left.set_ylabel, "Actual"),
        (middle.set_ylabel, "RMSE"),
        (right.set_ylabel, "Error"),
    ):
        write(f"{name} ({literal(unit)})" if unit else name)


def _any_amounts(axis: Any, most: int) -> None:
    """Ticks that read in full for prices and for thousandths alike."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: in_full(value))
