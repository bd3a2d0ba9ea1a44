"""The panels of lesson 16, with the simulated deliveries and the picture that it shares."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.polynomial import Polynomial
from scipy.special import ndtr
from sklearn.linear_model import QuantileRegressor

from helpers.errors import InputError
from helpers.panels.controls import SEED, Choice, Slider, WebFrames
from helpers.panels.panel import Panel
from helpers.plots import CLASSES, TEST, TRUTH, VALIDATION, boxes, key

_MISSED, _BAND = CLASSES[0], "#CDEBE2"
_LEVEL = Slider("Level", (0.5, 0.8, 0.9, 0.95, 0.99), 0.9, "{:.0%}")
_METHOD = Choice("Interval", ("one width", "from quantiles"), "one width")
_CALIBRATION_SETS = 500
_TRAINING_ROWS, _CALIBRATION_ROWS, _NEW_ROWS = 200, 500, 300
_KM = (np.arange(200) + 0.5) / 20


@dataclass(frozen=True)
class Deliveries:
    """Imaginary trips of `shortest` to 10 km, which take 15 minutes, `pace` a km, and normal noise.

    The noise is 4 minutes at 5 km: less by the share `uneven` at 0 km, and more at 10 km.
    """

    uneven: float = 0.8
    shortest: float = 0.0
    pace: float = 3.0

    def sample(self, rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """X, whose one column is the distance, and the minutes taken."""
        for_X, for_y = np.random.default_rng(seed).spawn(2)
        km = for_X.uniform(self.shortest, 10, rows)
        return km[:, None], for_y.normal(*self._mean_and_noise(km))

    def chance_between(self, km: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """The true chance that a trip of each distance takes from `low` to `high` minutes."""
        mean, noise = self._mean_and_noise(km)
        return np.maximum(ndtr((high - mean) / noise) - ndtr((low - mean) / noise), 0)

    def _mean_and_noise(self, km: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return 15 + self.pace * km, 4 * (1 + self.uneven * (km - 5) / 5)


def _rank(rows: int, level: float) -> int:
    return ceil(round((rows + 1) * level, 9))  # in floats, 75 * 0.68 is just over 51


class Calibrations(NamedTuple):
    level: float
    rows: int
    coverages: np.ndarray  # the true coverage that each calibration set gives
    widths: dict[float, float]  # by level: the mean width, where it is finite


def many_calibrations(level: float, rows: int, seed: int) -> Calibrations:
    """One fitted line, calibrated afresh on each of many calibration sets."""
    if _rank(rows, level) > rows:
        raise InputError(
            f"A level of {level:.0%} needs score number {_rank(rows, level)}, and there are only "
            f"{rows}. No finite interval can make that promise. Add rows, or lower the level."
        )
    town = Deliveries()
    X, y = town.sample(_TRAINING_ROWS + _CALIBRATION_SETS * rows, seed)
    line = Polynomial.fit(X[:_TRAINING_ROWS, 0], y[:_TRAINING_ROWS], 1)
    scores = np.sort(np.abs(y - line(X[:, 0]))[_TRAINING_ROWS:].reshape(-1, rows))
    margins = {p: scores[:, _rank(rows, p) - 1] for p in _LEVEL.values if _rank(rows, p) <= rows}
    margin = margins[level][:, None]
    coverages = town.chance_between(_KM, line(_KM) - margin, line(_KM) + margin).mean(axis=1)
    return Calibrations(level, rows, coverages, {p: 2 * m.mean() for p, m in margins.items()})


def _draw_coverages(ax: Axes, run: Calibrations) -> None:
    left = max(1 - 5 * (1 - run.level), 0)  # five times the promised share of misses
    counts, edges = np.histogram(run.coverages, 50, (left, 1))
    boxes(ax, edges[:-1], 0, np.diff(edges), counts / counts.max(), VALIDATION)
    ax.axvline(run.level, color=TRUTH, linestyle="--", linewidth=1.4)
    ax.text(run.level, 1.06, f"promised: {run.level:.0%}  ", ha="right")
    if below := np.sum(run.coverages < left):
        ax.text(left, counts[:12].max() / counts.max() + 0.04, f" ◀ {below} off the scale")
    ax.set(xlim=(left, 1), ylim=(0, 1.18), yticks=[])
    ax.set(xlabel="True coverage", ylabel="Calibration sets")
    ax.set_xticks(np.linspace(left, 1, 6))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_widths(ax: Axes, run: Calibrations) -> None:
    colours = [VALIDATION if level == run.level else _BAND for level in run.widths]
    boxes(ax, np.arange(len(run.widths)) - 0.4, 0, 0.8, list(run.widths.values()), colours)
    for place, level in enumerate(_LEVEL.values):
        width = run.widths.get(level)
        ax.text(place, (width or 0) + 0.6, f"{width:.1f}" if width else "infinite", ha="center")
    ax.set_xticks(range(len(_LEVEL.values)), [f"{level:.0%}" for level in _LEVEL.values])
    ax.set(xlim=(-0.6, 4.6), ylim=(0, 34), xlabel="Level", ylabel="Mean width (minutes)")


@WebFrames().seeds_at(rows=[499])
def promise_panel() -> Panel:
    def draw(run: Calibrations, left: Axes, right: Axes) -> None:
        _draw_coverages(left, run)
        _draw_widths(right, run)
        left.set_title(f"On average, coverage is {run.coverages.mean():.1%}")
        right.set_title("A higher level is wider")

    def describe(run: Calibrations) -> str:
        low, high = np.quantile(run.coverages, [0.05, 0.95])
        return (
            f"Over {len(run.coverages)} simulated calibration sets of {run.rows} rows, coverage "
            f"averages {run.coverages.mean():.1%}. Nine in ten lie between {low:.1%} and "
            f"{high:.1%}, and {np.mean(run.coverages < run.level):.0%} are below "
            f"{run.level:.0%}. The mean width is {run.widths[run.level]:.1f} minutes."
        )

    rows = Slider("Calibration rows", (9, 19, 49, 99, 199, 499), 19)
    controls = {"level": _LEVEL, "rows": rows, "seed": SEED}
    return Panel(controls, many_calibrations, draw, describe, columns=2, width_ratios=[3, 2])


class Band(NamedTuple):
    level: float
    low: Polynomial
    high: Polynomial
    town: Deliveries  # where the band is used
    seed: int

    @property
    def km(self) -> np.ndarray:
        """Evenly spread distances that stand for the town's trips."""
        return self.town.shortest + _KM * (1 - self.town.shortest / 10)

    @property
    def chances(self) -> np.ndarray:
        return self.town.chance_between(self.km, self.low(self.km), self.high(self.km))


@lru_cache(64)
def _edges(method: str, uneven: float, level: float, seed: int) -> tuple[Polynomial, Polynomial]:
    X, y = Deliveries(uneven).sample(_TRAINING_ROWS + _CALIBRATION_ROWS, seed)
    training = X[:_TRAINING_ROWS], y[:_TRAINING_ROWS]
    if method == "one width":
        low = high = Polynomial.fit(training[0][:, 0], training[1], 1).convert()
    else:
        tails = (1 - level) / 2, (1 + level) / 2
        models = [QuantileRegressor(quantile=tail, alpha=0).fit(*training) for tail in tails]
        low, high = (Polynomial([model.intercept_, *model.coef_]) for model in models)
    scores = np.maximum(low(X[:, 0]) - y, y - high(X[:, 0]))[_TRAINING_ROWS:]
    margin = np.sort(scores)[_rank(len(scores), level) - 1]
    return low - margin, high + margin


def fitted_band(method: str, uneven: float, level: float, seed: int) -> Band:
    return Band(level, *_edges(method, uneven, level, seed), Deliveries(uneven), seed)


def shifted_band(method: str, shortest: int, pace: float, seed: int) -> Band:
    """A 90% band made in the usual town, and used in a changed one."""
    usual = fitted_band(method, Deliveries.uneven, 0.9, seed)
    return usual._replace(town=Deliveries(shortest=shortest, pace=pace))


def _draw_band(band: Band, left: Axes, right: Axes) -> None:
    X, minutes = band.town.sample(_NEW_ROWS, band.seed + 1000)  # no slider offers these seeds
    km, ends = X[:, 0], np.array([0, 10])
    inside = (band.low(km) <= minutes) & (minutes <= band.high(km))
    left.fill_between(ends, band.low(ends), band.high(ends), color=_BAND, linewidth=0)
    left.plot(km[inside], minutes[inside], "o", color=TEST, markersize=3, markeredgewidth=0)
    left.plot(km[~inside], minutes[~inside], "x", color=_MISSED, markersize=4)
    left.set(xlim=(0, 10), ylim=(0, 80), xlabel="Distance (km)", ylabel="Minutes")
    left.set_title(f"Overall coverage: {band.chances.mean():.1%}")

    right.plot(band.km, band.chances, color=VALIDATION, linewidth=3, clip_on=False)
    right.axhline(band.level, color=TRUTH, linestyle="--", linewidth=1.4)
    right.set(xlim=(0, 10), ylim=(0, 1.02), xlabel="Distance (km)", ylabel="True coverage")
    right.yaxis.set_major_formatter(PercentFormatter(1))
    right.set_title(f"By distance: {band.chances.min():.0%} to {band.chances.max():.0%}")
    entries = {"interval": (_BAND, "box"), "new trip, inside": (TEST, "o")}
    key(left, {**entries, "outside": (_MISSED, "x"), "the level": (TRUTH, "--")})


def _describe_band(band: Band) -> str:
    chances, width = band.chances, np.mean(band.high(band.km) - band.low(band.km))
    return (
        f"The {band.level:.0%} intervals contain {chances.mean():.1%} of all simulated trips: "
        f"{chances[0]:.0%} of the shortest and {chances[-1]:.0%} of the longest. "
        f"Their mean width is {width:.1f} minutes."
    )


@WebFrames(level=(0.5, 0.8, 0.9, 0.99)).seeds_at(method=("one width", "from quantiles"))
def band_panel() -> Panel:
    uneven = Slider("Uneven noise", (0.0, 0.2, 0.4, 0.6, 0.8), 0.8)
    controls = {"method": _METHOD, "uneven": uneven, "level": _LEVEL, "seed": SEED}
    return Panel(controls, fitted_band, _draw_band, _describe_band, columns=2)


@WebFrames(pace=(3, 3.5, 4)).seeds_at(method=("one width", "from quantiles"), shortest=(0, 8))
def shift_panel() -> Panel:
    controls = {
        "method": _METHOD,
        "shortest": Slider("Shortest trip", (0, 2, 4, 6, 8), 0, "{} km"),
        "pace": Slider("Minutes per km", (3.0, 3.25, 3.5, 3.75, 4.0), 3.0),
        "seed": SEED,
    }
    return Panel(controls, shifted_band, _draw_band, _describe_band, columns=2)
