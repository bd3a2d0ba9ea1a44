"""The panels of lesson 01."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.polynomial import Polynomial
from numpy.polynomial.chebyshev import chebvander
from sklearn.tree import DecisionTreeClassifier

from helpers.panels.controls import SEED, SEEDS, Slider, WebFrames
from helpers.panels.panel import Panel
from helpers.plots.labels import TEST_INK, beside, label_lines
from helpers.plots.marks import boxes, dots, key
from helpers.plots.overfitting import ACROSS, faint_lines, fitted_curve
from helpers.plots.pictures import is_narrow
from helpers.plots.style import BASELINE, CLASSES, TEST, TRAIN, TRUTH
from helpers.population import CurvePopulation, wavy_boundary

_COMPLEXITIES = range(1, 13)
_SIZES = (15, 20, 30, 50, 100, 200, 500)
_TEST_ROWS = 2000
_TEST_SEED = 0  # no slider offers it, so the test rows are never training rows
_DEGREE = Slider("Degree", _COMPLEXITIES, 1)
_NOISE = Slider("Noise", (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6), 0.3)
_PLANE_EDGE = 3.0  # how far the picture of two features reaches from 0
_HIGHEST_RMSE = 0.9
_RMSE_TICKS = {0: "0", 0.3: "0.3", 0.6: "0.6", _HIGHEST_RMSE: "0.9+"}
_ERROR_RATE_TICKS = {0: "0%", 0.15: "15%", 0.3: "30%", 0.45: "45%+"}


class Fits(NamedTuple):
    """One sample, a model for each complexity, and each one's (training, test) error."""

    X: np.ndarray
    y: np.ndarray
    models: list[Any]
    errors: np.ndarray
    noise: float

    @property
    def best(self) -> int:
        return _COMPLEXITIES[int(self.errors[:, 1].argmin())]


class Chosen(NamedTuple):
    fits: Fits
    complexity: int

    @property
    def model(self) -> Any:
        return self.fits.models[self.complexity - 1]

    @property
    def errors(self) -> np.ndarray:
        return self.fits.errors[self.complexity - 1]


def _rmses(curve: Polynomial, *samples: tuple[np.ndarray, np.ndarray]) -> list[float]:
    return [np.sqrt(np.mean((curve(X[:, 0]) - y) ** 2)) for X, y in samples]


@lru_cache(32)
def _curves(noise: float, rows: int, seed: int) -> Fits:
    population = CurvePopulation(noise)
    (X, y), test = population.sample(rows, seed), population.sample(_TEST_ROWS, _TEST_SEED)
    curves = [Polynomial.fit(X[:, 0], y, degree) for degree in _COMPLEXITIES]
    return Fits(X, y, curves, np.array([_rmses(curve, (X, y), test) for curve in curves]), noise)


def _terms(x: np.ndarray) -> np.ndarray:
    """A column for each degree from 0. Unlike powers of x, these lose few digits in a fit."""
    return chebvander(2 * x - 1, _COMPLEXITIES[-1])


@lru_cache(8 * len(SEEDS))
def _sample_terms(noise: float, rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = CurvePopulation(noise).sample(rows, seed)
    return _terms(X[:, 0]), y


def _weights(degree: int, noise: float, rows: int, seed: int) -> np.ndarray:
    """Of the terms, in the curve that `Polynomial.fit` would take several times as long to find."""
    terms, y = _sample_terms(noise, _SIZES[-1], seed)
    return np.linalg.lstsq(terms[:rows, : degree + 1], y[:rows], rcond=None)[0]


@lru_cache(32)
def curves_of_all_seeds(degree: int, noise: float, rows: int) -> np.ndarray:
    """Each seed's curve, at the places `ACROSS`."""
    weights = np.array([_weights(degree, noise, rows, seed) for seed in SEEDS])
    return weights @ _terms(ACROSS)[:, : degree + 1].T


def curve_fits(degree: int, noise: float, rows: int, seed: int) -> Chosen:
    return Chosen(_curves(noise, rows, seed), degree)


@WebFrames(noise=(0, 0.3, 0.6), rows=(30, 100, 500)).seeds_at(degree=(1, 3, 12))
def curve_panel() -> Panel:
    def draw(run: Chosen, left: Axes, right: Axes) -> None:
        fits = run.fits
        others = curves_of_all_seeds(run.complexity, fits.noise, len(fits.y))
        fitted_curve(left, fits.X[:, 0], fits.y, run.model, CurvePopulation.curve, others)
        _errors_by_degree(right, fits.errors, run.complexity, fits.noise)
        left.set_title(f"Degree {run.complexity}, fitted to {len(fits.y)} rows")
        right.set_title(f"Test error is lowest at degree {fits.best}")

    def describe(run: Chosen) -> str:
        training, test = run.errors
        return (
            f"Degree {run.complexity} has a training error of {training:.2f} and a test error of "
            f"{test:,.2f}. The lowest test error is {run.fits.errors[:, 1].min():.2f}, "
            f"at degree {run.fits.best}."
        )

    rows = Slider("Training rows", _SIZES, 30)
    controls = {"degree": _DEGREE, "noise": _NOISE, "rows": rows, "seed": SEED}
    return Panel(controls, curve_fits, draw, describe, columns=2, height=3.9, width_ratios=[4, 5])


@lru_cache(32)
def _trees(noise: float, rows: int, seed: int) -> Fits:
    population = wavy_boundary(noise)
    (X, y), test = population.sample(rows, seed), population.sample(_TEST_ROWS, _TEST_SEED)
    trees = [DecisionTreeClassifier(max_depth=d, random_state=0).fit(X, y) for d in _COMPLEXITIES]
    errors = [[np.mean(tree.predict(a) != b) for a, b in ((X, y), test)] for tree in trees]
    return Fits(X, y, trees, np.array(errors), noise)


def tree_fits(depth: int, noise: float, rows: int, seed: int) -> Chosen:
    return Chosen(_trees(noise, rows, seed), depth)


def regions_of(model: DecisionTreeClassifier) -> np.ndarray:
    """Left, bottom, right, top and class of each leaf, within the part of the plane on show."""
    tree, edge = model.tree_, _PLANE_EDGE

    def leaves(node: int, low: list[float], high: list[float]) -> Iterator[list[float]]:
        if tree.children_left[node] < 0:
            yield [*low, *high, model.classes_[tree.value[node].argmax()]]
            return
        below, above, feature = high.copy(), low.copy(), tree.feature[node]
        below[feature] = above[feature] = min(max(tree.threshold[node], -edge), edge)
        yield from leaves(tree.children_left[node], low, below)
        yield from leaves(tree.children_right[node], above, high)

    return np.array(list(leaves(0, [-edge, -edge], [edge, edge])))


@WebFrames(noise=(0, 0.15), rows=(100, 400))
def boundary_panel() -> Panel:
    def draw(run: Chosen, left: Axes, right: Axes) -> None:
        fits = run.fits
        _boundary(left, fits.X, fits.y, regions_of(run.model))
        _errors_by_depth(right, fits.errors, run.complexity, fits.noise)
        left.set_title(f"Depth {run.complexity} makes {run.model.get_n_leaves()} boxes")
        right.set_title(f"Test error is lowest at depth {fits.best}")

    def describe(run: Chosen) -> str:
        training, test = run.errors
        return (
            f"At depth {run.complexity} the tree is wrong on {training:.1%} of its "
            f"{len(run.fits.y):,} training rows and {test:.1%} of the test rows. The lowest test "
            f"error is {run.fits.errors[:, 1].min():.1%}, at depth {run.fits.best}."
        )

    controls = {
        "depth": Slider("Depth", _COMPLEXITIES, 12),
        "noise": Slider("Noise", (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3), 0.15, "{:.0%}"),
        "rows": Slider("Training rows", (50, 100, 200, 400, 800), 400),
        "seed": SEED,
    }
    return Panel(controls, tree_fits, draw, describe, columns=2, height=3.9, width_ratios=[4, 5])


class LearningCurve(NamedTuple):
    degree: int
    errors: np.ndarray  # sizes by (training, test)
    noise: float
    all_seeds: np.ndarray  # the same for every seed


@lru_cache(32)
def _learning_curves(degree: int, noise: float) -> np.ndarray:
    test_terms, test_y = _sample_terms(noise, _TEST_ROWS, _TEST_SEED)
    used = np.arange(_SIZES[-1]) < np.c_[list(_SIZES)]
    errors = []
    for seed in SEEDS:
        terms, y = _sample_terms(noise, _SIZES[-1], seed)
        weights = np.array([_weights(degree, noise, rows, seed) for rows in _SIZES])
        training = np.mean((weights @ terms[:, : degree + 1].T - y) ** 2, axis=1, where=used)
        test = np.mean((weights @ test_terms[:, : degree + 1].T - test_y) ** 2, axis=1)
        errors.append(np.column_stack([training, test]))
    return np.sqrt(errors)


def learning_curve(degree: int, noise: float, seed: int) -> LearningCurve:
    all_seeds = _learning_curves(degree, noise)
    return LearningCurve(degree, all_seeds[SEEDS.index(seed)], noise, all_seeds)


@WebFrames(noise=(0, 0.1, 0.3, 0.6)).seeds_at(degree=(1, 12))
def learning_curve_panel() -> Panel:
    def draw(run: LearningCurve, ax: Axes) -> None:
        _errors_by_rows(ax, _SIZES, run.errors, run.all_seeds, run.noise)
        first, last = map(_rmse_text, run.errors[[0, -1], 1])
        ax.set_title(f"Degree {run.degree}: more rows take the test error from {first} to {last}")

    def describe(run: LearningCurve) -> str:
        few, many = run.errors[[0, -1]]
        return (
            f"With {_SIZES[0]} rows the training error is {few[0]:.2f} and the test error "
            f"is {few[1]:.2f}. With {_SIZES[-1]} rows they are {many[0]:.2f} and {many[1]:.2f}. "
            f"The noise floor is {run.noise:.2f}."
        )

    controls = {"degree": Slider("Degree", _COMPLEXITIES, 12), "noise": _NOISE, "seed": SEED}
    return Panel(controls, learning_curve, draw, describe)


def _rmse_text(error: float) -> str:
    return f"{error:.2f}" if error < 100 else f"{error:,.0f}"


def _boundary(ax: Axes, X: np.ndarray, y: np.ndarray, regions: np.ndarray) -> None:
    """Each of a tree's `regions` is a row of left, bottom, right, top and class."""
    ax.set(xlim=(-_PLANE_EDGE, _PLANE_EDGE), ylim=(-_PLANE_EDGE, _PLANE_EDGE))
    ax.set(xlabel="First feature", ylabel="Second feature", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
    x0, y0, x1, y1, answer = regions.T
    tints = 0.72 + 0.28 * to_rgba_array(CLASSES[:2])
    boxes(ax, x0, y0, x1 - x0, y1 - y0, tints[answer.astype(int)], antialiased=False)
    for kind in 0, 1:
        first, second = X[y == kind].T
        dots(ax, first, second, CLASSES[kind], "os"[kind], markersize=4 + kind, mew=0)
    across = np.linspace(-_PLANE_EDGE, _PLANE_EDGE, 200)
    ax.plot(across, np.sin(2 * across), "--", color=TRUTH, linewidth=1.5)
    classes = {f"training row of class {kind}": (CLASSES[kind], "os"[kind]) for kind in (0, 1)}
    key(ax, classes | {"true boundary": (TRUTH, "--")})


def _errors_by_degree(ax: Axes, errors: np.ndarray, degree: int, floor: float) -> None:
    """`errors` has a (training, test) row for each degree."""
    _errors_by_complexity(ax, errors, degree, floor, _RMSE_TICKS, _rmse_text)
    ax.set(xlabel="Degree (shaded: the one chosen)", ylabel="RMSE (units of y)")


def _errors_by_depth(ax: Axes, errors: np.ndarray, depth: int, floor: float) -> None:
    _errors_by_complexity(ax, errors, depth, floor, _ERROR_RATE_TICKS, "{:.0%}".format)
    ax.set(xlabel="Depth (shaded: the one chosen)", ylabel="Error rate")


def _errors_by_rows(
    ax: Axes, sizes: Sequence[int], errors: np.ndarray, others: np.ndarray, floor: float
) -> None:
    """`errors` has a (training, test) row for each size, and `others` the same for each seed."""
    places = np.log(sizes)
    ax.set_xlim(places[0] - 0.3, places[-1] + 0.65)
    faint_lines(ax, places, others[..., 0].clip(max=_HIGHEST_RMSE), "#C4DDEC")
    faint_lines(ax, places, others[..., 1].clip(max=_HIGHEST_RMSE), "#F8E0AB")
    _two_errors(ax, places, errors, floor, _RMSE_TICKS)
    for end in 0, -1:
        _numbers(ax, places[end], errors[end], _HIGHEST_RMSE, _rmse_text)
    ax.set_xticks(places, [str(size) for size in sizes])
    ax.set(xlabel="Training rows (pale lines: other seeds)", ylabel="RMSE (units of y)")


def _errors_by_complexity(
    ax: Axes,
    errors: np.ndarray,
    chosen: int,
    floor: float,
    ticks: Mapping[float, str],
    text: Callable[[float], str],
) -> None:
    steps = np.arange(1, len(errors) + 1)
    ax.set_xlim(0, len(errors) + 4)
    ax.set_xticks(steps)
    boxes(ax, chosen - 0.45, -1, 0.9, 3, "#EBEBEB")
    _two_errors(ax, steps, errors, floor, ticks)
    _numbers(ax, chosen, errors[chosen - 1], max(ticks), text)


def _two_errors(
    ax: Axes, places: np.ndarray, errors: np.ndarray, floor: float, ticks: Mapping[float, str]
) -> None:
    """An error above the last tick is drawn there, as a triangle."""
    highest, room = max(ticks), 0.035 * (places[-1] - places[0])
    below, above = (0.2, 0.2) if is_narrow(ax) else (0.14, 0.16)  # room for the numbers
    ax.set_ylim(-below * highest, (1 + above) * highest)
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.plot([places[0] - room, places[-1] + room], [floor] * 2, ":", color=BASELINE)
    shown = np.minimum(errors, highest)
    for values, line, colour, marker in zip(errors.T, shown.T, (TRAIN, TEST), "so", strict=True):
        off = values > highest
        ax.plot(places, line, f"{marker}-", color=colour, markevery=(~off).tolist(), linewidth=2.5)
        if off.any():
            ax.plot(places[off], line[off], "^", color=colour, markersize=11)
    training, test = shown[-1]
    lines = [
        (training, "training", TRAIN),
        (floor, "noise floor", BASELINE),
        (test, "test", TEST_INK),
    ]
    label_lines(ax, places[-1] + 1.3 * room, lines)


def _numbers(
    ax: Axes, place: float, errors: np.ndarray, highest: float, text: Callable[[float], str]
) -> None:
    training, test = errors
    sides = ("below", "above") if training <= test else ("above", "below")
    for error, colour, side in zip(errors, (TRAIN, TEST_INK), sides, strict=True):
        height = min(error, highest)
        beside(ax, place, height, text(error), side, colour, backed=True, weight="bold")
