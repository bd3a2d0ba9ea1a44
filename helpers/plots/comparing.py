"""Pictures of telling two models apart."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.marks import arrowheads, boxes, key
from helpers.plots.pictures import is_narrow
from helpers.plots.style import BASELINE, CLASSES, TEST, TRUTH, literal


def gap_intervals(
    ax: Axes, intervals: np.ndarray, decided: np.ndarray, true_gap: float, reach: float
) -> None:
    """`sorted_intervals` of new samples. One clear of zero names a winner, rightly or not."""
    colour, meaning = (CLASSES[2], "names a winner") if true_gap else (CLASSES[0], "false positive")
    sorted_intervals(ax, intervals, np.where(decided, colour, TEST), true_gap, reach)
    ax.set_xlabel("New samples, sorted by their gap")
    # Whole points only: a label such as −2.5 would push the axis title out of the fixed layout.
    ax.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=True))
    entries = {"cannot tell": (TEST, "box"), meaning: (colour, "box"), "no gap": (TRUTH, "-")}
    columns = 2 if is_narrow(ax) else 4  # so that three entries take the room of four
    key(ax, entries | {"true gap": (TRUTH, "--")} if true_gap else entries, columns)


def sorted_intervals(
    ax: Axes, intervals: np.ndarray, colours: np.ndarray, true_gap: float, reach: float
) -> None:
    """Intervals for a gap, in the order of their middles, within `reach` points of the truth."""
    order, truth = intervals.mean(axis=1).round(9).argsort(kind="stable"), 100 * true_gap
    ends, places = 100 * intervals[order].T, np.arange(len(order)) + 1
    across = [-1, len(places) + 2]
    ax.set(xlim=across, ylim=(min(truth - reach, -reach / 4), truth + reach))
    ax.set_xticks([1, len(places) // 2, len(places)])
    boxes(ax, places - 0.35, ends[0], 0.7, ends[1] - ends[0], colours[order])
    arrowheads(ax, places, ends, TRUTH, size=6)
    ax.plot(across, [0, 0], color=TRUTH, linewidth=1.5)
    if true_gap:
        ax.plot(across, [truth] * 2, "--", color=TRUTH, linewidth=1.5)


def differences(ax: Axes, pairs: pd.DataFrame) -> None:
    """A `Comparison.differences` of accuracies, in points."""
    places = np.arange(len(pairs))
    ax.axvline(0, color=BASELINE, linestyle="--", linewidth=1.2)
    ax.hlines(places, 100 * pairs["low"], 100 * pairs["high"], TEST, linewidth=6)
    ax.plot(100 * pairs["difference"], places, "o", color=TRUTH)
    ax.set_yticks(places, (pairs["first"] + " − " + pairs["second"]).map(literal))
    ax.set_ylim(len(pairs) - 0.5, -0.5)
    ax.set_xlabel("Difference in accuracy, with its interval (points)")
