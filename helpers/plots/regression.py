"""Pictures of numeric predictions. A point above the black line was predicted too low."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.labels import beside
from helpers.plots.pictures import is_narrow
from helpers.plots.seeds import Limits
from helpers.plots.style import BASELINE, CLASSES, TEST, TRUTH

WORST = CLASSES[2]
_CPU_UNIT = "performance points"


def room_for(values: ArrayLike, margin: float = 0.06) -> Limits:
    low, high = float(np.min(values)), float(np.max(values))
    room = margin * (high - low or abs(high) or 1)
    return low - room, high + room


def cpu_predictions(left: Axes, right: Axes, actual: ArrayLike, predicted: ArrayLike) -> None:
    """The two standard plots, with the largest error picked out in both."""
    actual, predicted = np.asarray(actual), np.asarray(predicted)
    residuals, across = actual - predicted, room_for(predicted)
    worst, end = np.abs(residuals).argmax(), predicted.max()
    for ax, name, heights, no_error in (
        (left, "Actual", actual, across),
        (right, "Residual", residuals, (0, 0)),
    ):
        ax.set(xlim=across, ylim=room_for(heights))
        ax.set(xlabel=f"Predicted ({_CPU_UNIT})", ylabel=f"{name} ({_CPU_UNIT})")
        ax.plot(across, no_error, color=TRUTH, linewidth=1)
        row_dots(ax, predicted, heights)
        ax.plot(predicted[worst], heights[worst], "D", color=WORST, markersize=7)
        words = f"largest error: {name.lower()} {heights[worst]:,.0f}"
        beside(ax, predicted[worst], heights[worst], words, "left", WORST)
    beside(left, 0.72 * end, 0.72 * end, "no error", "below right", gap=2)
    beside(right, across[1], 0, "no error", "below left", gap=2)


def fold_means(ax: Axes, test_means: ArrayLike, training_means: ArrayLike) -> None:
    """What the baseline answers in each round, against what it should have answered."""
    x, y = np.asarray(test_means), np.asarray(training_means)
    ax.plot(x, y, "o", color=BASELINE, markersize=9)
    for rank, place in enumerate(x.argsort()):
        where = "above right" if rank % 2 else "below left"
        beside(ax, x[place], y[place], f"round {place + 1}", where, gap=3)
    ax.set(xlim=room_for(x, 0.32 if is_narrow(ax) else 0.13), ylim=room_for(y, 0.18))
    ax.set_xlabel(f"Mean of the round's test rows ({_CPU_UNIT})")
    ax.set_ylabel("The baseline's prediction\n(the training mean)")


def row_dots(ax: Axes, x: np.ndarray, y: np.ndarray, markersize: float = 5) -> None:
    ax.plot(x, y, "o", color=TEST, markersize=markersize, markeredgewidth=0, alpha=0.85)
