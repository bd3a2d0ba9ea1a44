"""The panels of lesson 12, and the pictures that they share with it."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.polynomial.legendre import legvander

from helpers.panels.controls import SEED, Slider, WebFrames
from helpers.panels.panel import Panel
from helpers.plots import BASELINE, CLASSES, TEST, TRAIN, TRUTH, boxes, key
from helpers.plots.marks import arrowheads
from helpers.plots.pictures import is_narrow
from helpers.population import CurvePopulation, clinic
from helpers.simulation import LookupTable

_BIAS, _VARIANCE, _NOISE = CLASSES[0], CLASSES[5], "#CCCCCC"
_SAMPLES = 400
_FITS_DRAWN = 25
_DEGREES = range(1, 11)
_GRID = (np.arange(100) + 0.5) / 100


def draw_fits(ax: Axes, x: np.ndarray, fits: np.ndarray) -> None:
    """The first few of `fits` (samples by places), the average of them all, and the true wave."""
    shown = np.stack(np.broadcast_arrays(x, fits[:_FITS_DRAWN]), axis=-1)
    lines = LineCollection(list(shown), colors=_VARIANCE, linewidths=0.9)
    ax.add_collection(lines, autolim=False)
    ax.plot(x, fits.mean(axis=0), color=_BIAS, linewidth=2.5)
    ax.plot(x, CurvePopulation.curve(x), "--", color=TRUTH, linewidth=1.6)
    ax.set(xlim=(0, 1), ylim=(-2.5, 2.5), xlabel="x", ylabel="y", xticks=[0, 0.5, 1])
    arrowheads(ax, x, fits[:_FITS_DRAWN], BASELINE, size=6)
    key(
        ax,
        {
            "one sample's fit": (_VARIANCE, "-"),
            "the average fit": (_BIAS, "-"),
            "the true wave": (TRUTH, "--"),
        },
    )


class Decomposition(NamedTuple):
    degree: int
    fits: np.ndarray  # of that degree: samples by places
    parts: np.ndarray  # for every degree: bias², variance, noise

    @property
    def best(self) -> int:
        return _DEGREES[int(self.parts.sum(axis=1).argmin())]


def split_error(degree: int, rows: int, noise: float, seed: int) -> Decomposition:
    x = np.linspace(0, 1, rows)
    y = CurvePopulation.curve(x) + np.random.default_rng(seed).normal(0, noise, (_SAMPLES, rows))
    # The samples share their x. With orthonormal columns, a degree adds one term to every fit.
    basis, triangle = np.linalg.qr(legvander(2 * x - 1, _DEGREES[-1]))
    on_grid = legvander(2 * _GRID - 1, _DEGREES[-1]) @ np.linalg.inv(triangle)
    weights = y @ basis
    fits = [weights[:, : d + 1] @ on_grid[:, : d + 1].T for d in _DEGREES]
    truth = CurvePopulation.curve(_GRID)
    parts = [(np.mean((f.mean(axis=0) - truth) ** 2), f.var(axis=0).mean(), noise**2) for f in fits]
    return Decomposition(degree, fits[degree - 1], np.array(parts))


def _draw_parts(ax: Axes, run: Decomposition) -> None:
    degrees, stack = np.array(_DEGREES), run.parts[:, ::-1]
    tops = stack.cumsum(axis=1)
    colours = [_NOISE, _VARIANCE, _BIAS] * len(degrees)
    boxes(ax, degrees.repeat(3) - 0.4, tops - stack, 0.8, stack, colours)
    total, ceiling = tops[run.degree - 1, -1], 0.3 + 1.7 * stack[0, 0]
    boxes(ax, run.degree - 0.4, 0, 0.8, total, "none", edgecolors=TRUTH, linewidths=2)
    ax.text(run.degree, total + 0.015 * ceiling, f"{total:.2f}", ha="center", va="bottom")
    heights = ceiling * np.array([0.78, 0.86, 0.94])
    boxes(ax, 3.6, heights - 0.025 * ceiling, 0.5, 0.05 * ceiling, colours[:3])
    for height, name in zip(heights, ["noise", "variance", "bias²"], strict=True):
        ax.text(4.25, height, name, va="center")
    ax.set(xlim=(0.3, 10.7), ylim=(0, ceiling), xticks=degrees)
    ax.set(xlabel="Degree", ylabel="Mean squared error")


@WebFrames(rows=(15, 30, 480), noise=(0.1, 0.5))
def error_parts_panel() -> Panel:
    def draw(run: Decomposition, left: Axes, right: Axes) -> None:
        draw_fits(left, _GRID, run.fits)
        _draw_parts(right, run)
        bias, variance, _ = run.parts[run.degree - 1]
        left.set_title(f"Bias² {bias:.3f}, variance {variance:.3f}")
        right.set_title(f"The sum is lowest at degree {run.best}")

    def describe(run: Decomposition) -> str:
        bias, variance, noise = parts = run.parts[run.degree - 1]
        return (
            f"Over {_SAMPLES} simulated samples, degree {run.degree} has bias² {bias:.3f}, "
            f"variance {variance:.3f} and noise {noise:.3f}: a mean squared error of "
            f"{parts.sum():.3f}. The lowest is {run.parts.sum(axis=1).min():.3f}, at degree "
            f"{run.best}."
        )

    controls = {
        "degree": Slider("Degree", _DEGREES, 1),
        "rows": Slider("Rows", (15, 30, 60, 120, 240, 480), 15),
        "noise": Slider("Noise", (0.1, 0.25, 0.5, 0.75), 0.5),
        "seed": SEED,
    }
    return Panel(controls, split_error, draw, describe, columns=2)


def estimate_misses(rows: int, bands: int, seed: int) -> dict[str, np.ndarray]:
    """For each way of estimating a lookup table's accuracy: its miss on each sample, in points."""
    table = LookupTable(bands=bands)
    X, y = clinic().sample(_SAMPLES * rows, seed)

    # A cell answers 1 if its rows' votes, +1 for class 1 and -1 for class 0, add up to more than 0.
    cells = table.cells(X).reshape(_SAMPLES, rows) + bands**3 * np.arange(_SAMPLES)[:, None]
    votes = (2.0 * y - 1).reshape(cells.shape)

    def votes_sharing(places: np.ndarray) -> np.ndarray:
        return np.bincount(places.ravel(), votes.ravel())[places]

    totals = np.bincount(cells.ravel(), votes.ravel(), _SAMPLES * bands**3)
    every_vote = totals[cells]
    always_zero, gains = table.worth_of_cells(clinic())
    truths = always_zero + (totals.reshape(_SAMPLES, -1) > 0) @ gains

    def right_without(withheld: np.ndarray | int) -> np.ndarray:
        return (every_vote > withheld) == (votes > 0)

    def right_in_folds(k: int) -> np.ndarray:
        return right_without(votes_sharing(k * cells + np.arange(rows) % k))

    right = {
        "training score": right_without(0),
        "holdout of a third": right_in_folds(3)[:, ::3],
        "2-fold": right_in_folds(2),
        "10-fold": right_in_folds(10),
        "leave-one-out": right_without(votes),
    }
    return {name: 100 * (hits.mean(axis=1) - truths) for name, hits in right.items()}


@WebFrames().seeds_at(rows=(60, 120, 240))
def estimates_panel() -> Panel:
    def typical(misses: np.ndarray) -> float:
        return float(np.sqrt(np.mean(misses**2)))

    def draw(run: dict[str, np.ndarray], ax: Axes, numbers: Axes) -> None:
        misses, lines = np.array(list(run.values())), np.arange(len(run))
        heights = lines[:, None] + np.linspace(-0.3, 0.3, _SAMPLES)
        inside = np.abs(misses) <= 30
        for chosen, colour in (lines == 0, TRAIN), (lines > 0, TEST):
            dots = inside & chosen[:, None]
            ax.plot(misses[dots], heights[dots], "s", color=colour, markersize=1.5, mew=0)
        ax.axvline(0, color=TRUTH, linestyle="--", linewidth=1.2)
        ax.plot(misses.mean(axis=1), lines, "|", color=_BIAS, markersize=30, markeredgewidth=3)
        ax.set(xlim=(-30, 30), xlabel="Estimate minus true accuracy (points)")
        ax.set_yticks(lines, list(run))
        ax.set_title(f"The training score's bias is {misses[0].mean():+z.1f} points")
        key(ax, {"the average error (bias)": (_BIAS, "-"), "no error": (TRUTH, "--")})
        # Equal-width figures let one text stand for a whole line of the table.
        for line, row in enumerate(misses):
            figures = f"{row.mean():+z5.1f}{row.std():8.1f}{typical(row):9.1f}"
            numbers.text(0, line, figures, family="monospace", va="center")
            if is_narrow(numbers):  # the table is under the picture, so it needs the names too
                numbers.text(-0.02, line, list(run)[line], ha="right", va="center")
        heads = f"{'typical':>22}\n bias      SD    error"
        numbers.text(0, -0.6, heads, family="monospace", weight="bold", va="bottom")
        numbers.set_axis_off()
        for axes in ax, numbers:
            axes.set_ylim(len(run) - 0.5, -0.5)
        arrowheads(ax, misses, heights, BASELINE, size=6)

    def describe(run: dict[str, np.ndarray]) -> str:
        each = "; ".join(f"{name} {m.mean():+z.1f} and {m.std():.1f}" for name, m in run.items())
        return f"Bias and standard deviation over {_SAMPLES} simulated samples, in points: {each}."

    controls = {
        "rows": Slider("Patients", (60, 120, 240), 120),
        "bands": Slider("Bands", (1, 2, 3, 4), 3),
        "seed": SEED,
    }
    shape: dict[str, Any] = {"width_ratios": [2.5, 1], "stacked": (3.6, 1.8)}
    return Panel(controls, estimate_misses, draw, describe, columns=2, **shape)
