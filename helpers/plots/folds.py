"""The fold map: how rows are dealt into folds. The first fold is at the top."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.labels import short_name, stamps
from helpers.plots.marks import boxes, key, some_numbers
from helpers.plots.pictures import is_narrow
from helpers.plots.style import CLASSES, TEST, TRAIN, TRUTH

_CLASS_STRIP = 0.13  # the share of the height that shows the rows' classes
_LETTER_WIDTH = 0.02  # the share of a fold map's width


def fold_map(ax: Axes, fold_of_row: np.ndarray, labels: np.ndarray | pd.Categorical) -> None:
    """One band per round, with its test rows marked, under a strip of the rows' classes."""
    rows, k = len(fold_of_row), fold_of_row.max() + 1
    band_axis(ax)
    ax.set(xlim=(-0.055 * rows, rows), xlabel="Row, in the file's order", ylabel="Round")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    ax.spines["bottom"].set_bounds(0, rows)
    boxes(ax, 0, (np.arange(k) + 0.08) / k, rows, 0.84 / k, TRAIN)
    starts, lengths = _runs(fold_of_row)
    boxes(ax, starts, (fold_of_row[starts] + 0.08) / k, lengths, 0.84 / k, TEST)
    number_bands(ax, -0.03 * rows, k)
    roles = {"training rows": (TRAIN, "box"), "test rows": (TEST, "box")}
    entries = roles | _class_strip(ax, labels)
    key(ax, entries, columns=4)


def _class_strip(ax: Axes, labels: np.ndarray | pd.Categorical) -> dict[str, tuple[str, str]]:
    """Names each class in its longest run of rows. If one has no room, returns a key instead."""
    codes, kinds = pd.factorize(labels)
    names, (starts, lengths) = [short_name(kind, 14) for kind in kinds], _runs(codes)
    colours = np.resize(CLASSES, len(names))
    boxes(ax, starts, -_CLASS_STRIP, lengths, 0.82 * _CLASS_STRIP, colours[codes[starts]])
    longest = [np.argmax(lengths * (codes[starts] == code)) for code in range(len(names))]
    needed = _LETTER_WIDTH * len(codes) * np.array([len(name) for name in names])
    if (lengths[longest] < needed).any():
        # The spaces keep apart names that were cut to the same letters.
        return {f" {name}{' ' * i}": (colours[i], "box") for i, name in enumerate(names)}
    for name, middle in zip(names, (starts + lengths / 2)[longest], strict=True):
        ax.text(middle, -0.59 * _CLASS_STRIP, name, color="white", ha="center", va="center")
    return {}


def fold_centres(k: int) -> np.ndarray:
    return (np.arange(k) + 0.5) / k


def number_bands(ax: Axes, x: float, k: int) -> None:
    rounds = some_numbers(k, 10 if is_narrow(ax) else k)
    stamps(ax, x, fold_centres(k)[rounds - 1], rounds, TRUTH, min(12, 180 / len(rounds)))


def _runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts = np.flatnonzero(np.diff(values, prepend=-1))
    return starts, np.diff(starts, append=len(values))


def band_axis(ax: Axes) -> None:
    ax.set_ylim(1, -_CLASS_STRIP)
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)
