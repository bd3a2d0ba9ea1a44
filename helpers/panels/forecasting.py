"""The panels of lesson 17."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import TimeSeriesSplit
from sklearn.tree import DecisionTreeRegressor

from helpers.panels.controls import Choice, Slider
from helpers.panels.panel import Panel
from helpers.plots import BASELINE, CLASSES, TEST, TRAIN, TRUTH, boxes, key
from helpers.plots.labels import beside, label_lines
from helpers.plots.pictures import is_narrow, wrapped
from helpers.tables import load

# Rows are the hours of 2011, counted from 0.
_WEEK = 168
_LOCKED_FROM = 8760 - 4 * _WEEK
_TESTED = np.arange(_LOCKED_FROM - 40 * _WEEK, _LOCKED_FROM)
_MONTHS = pd.date_range("2011-01", "2012-01", freq="MS")
_MONTH_STARTS = (_MONTHS - _MONTHS[0]).days.to_numpy()  # in days
_SHOWN_WEEK = 24 * _MONTH_STARTS[5] + 24 * 5 + np.arange(_WEEK)  # from Monday 6 June

_HORIZONS = (1, 2, 3, 6, 12, 18, 24, 36, 48)
_DAY_AHEAD = 24
_MODELS = {
    "calendar tree": DecisionTreeRegressor(min_samples_leaf=5, random_state=0),
    "lag model": LinearRegression(),
}
_COLOURS = {"naive": CLASSES[0], "seasonal naive": BASELINE, "lag model": CLASSES[2]}
_WINDOWS = {"1 week": 1, "2 weeks": 2, "4 weeks": 4, "8 weeks": 8, "all the past": 52}


@cache
def _hours() -> tuple[np.ndarray, np.ndarray]:
    """Each hour's hires, and its calendar features."""
    hours = load("bikes").set_index("time").asfreq("h")
    day, hour = np.divmod(np.arange(len(hours)), 24)
    working = hours["workingday"].groupby(day).transform("first")
    return hours["bikers"].fillna(0).to_numpy(), np.c_[day + 1, hour, working]


def _forecast(model: str, horizon: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    hires, calendar = _hours()
    if model == "calendar tree":
        known, new = calendar[train], calendar[test]
    else:
        lags = np.array([horizon, horizon + _WEEK, _WEEK, 2 * _WEEK])
        train = train[train >= lags.max()]
        known, new = hires[train[:, None] - lags], hires[test[:, None] - lags]
    return clone(_MODELS[model]).fit(known, hires[train]).predict(new)


class Backtest(NamedTuple):
    model: str
    splits: list[tuple[np.ndarray, np.ndarray]]
    predicted: np.ndarray  # for the tested hours

    @property
    def errors(self) -> np.ndarray:
        return np.abs(_hours()[0][_TESTED] - self.predicted)


@cache
def backtest(
    model: str, folds: int = 10, window: str = "all the past", horizon: int = _DAY_AHEAD
) -> Backtest:
    """Any number of folds tests the same 40 weeks. A baseline learns nothing, so has no splits."""
    if model not in _MODELS:
        lag = horizon if model == "naive" else _WEEK
        return Backtest(model, [], _hours()[0][_TESTED - lag])
    splitter = TimeSeriesSplit(
        folds,
        test_size=len(_TESTED) // folds,
        gap=horizon - 1,
        max_train_size=_WINDOWS[window] * _WEEK,
    )
    splits = list(splitter.split(np.arange(_LOCKED_FROM)))
    predicted = [_forecast(model, horizon, train, test) for train, test in splits]
    return Backtest(model, splits, np.concatenate(predicted))


def _month_axis(ax: Axes, labelled: bool = True) -> None:
    """An axis of days, with each month's name at its first day."""
    ax.set_xticks(_MONTH_STARTS[:-1], _MONTHS[:-1].month_name().str[:3])
    ax.set_xlim(0, 365)
    ax.tick_params("x", labelbottom=labelled, labelsize=10 if is_narrow(ax) else 11)


class Horizons(NamedTuple):
    horizon: int
    chosen: Backtest
    maes: dict[str, list[float]]  # of each forecast, at every horizon


def at_horizon(horizon: int, forecast: str) -> Horizons:
    maes = {name: [backtest(name, horizon=h).errors.mean() for h in _HORIZONS] for name in _COLOURS}
    return Horizons(horizon, backtest(forecast, horizon=horizon), maes)


def _hours_ahead(horizon: int) -> str:
    return f"{horizon} hour{'s' * (horizon > 1)} ahead"


def _draw_week(ax: Axes, run: Horizons) -> None:
    name, predicted = run.chosen.model, run.chosen.predicted[_SHOWN_WEEK - _TESTED[0]]
    ax.fill_between(range(_WEEK), _hours()[0][_SHOWN_WEEK], color="#DDDDDD", linewidth=0)
    ax.plot(predicted, color=_COLOURS[name], linewidth=1.5)
    ax.set_xticks(range(12, _WEEK, 24), ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
    ax.set(xlim=(0, _WEEK), ylim=(-40, 680), yticks=[0, 300, 600], ylabel="Hires an hour")
    ax.set_title(f"6 to 12 June: {name} (line), {_hours_ahead(run.horizon)}, and real hires (grey)")


def _draw_horizons(ax: Axes, run: Horizons) -> None:
    place, last = _HORIZONS.index(run.horizon), len(_HORIZONS) - 1
    ax.set_xticks(range(len(_HORIZONS)), map(str, _HORIZONS))
    # Logarithms, or the naive forecast would squeeze the other two together.
    heights = {name: np.log2(maes) for name, maes in run.maes.items()}
    ax.set_yticks(np.log2([25, 50, 100, 200]), ["25", "50", "100", "200"])
    left, right = (-0.6, last + 0.45) if is_narrow(ax) else (-0.4, last + 0.2)
    ax.set(xlim=(left, right), ylim=np.log2([19, 270]))
    ax.set(xlabel="Horizon in hours (the steps are not equal)", ylabel="MAE (doubling steps)")
    for name, line in heights.items():
        ax.plot(line, "--" if name == "seasonal naive" else ".-", color=_COLOURS[name])
    names = {name: wrapped(name, 9) if is_narrow(ax) else name for name in _COLOURS}
    label_lines(ax, right, [(heights[n][-1], names[n], colour) for n, colour in _COLOURS.items()])
    name, mae = run.chosen.model, run.chosen.errors.mean()
    ax.plot(place, np.log2(mae), "o", color=_COLOURS[name], markersize=10)
    where = "below" if name == "lag model" else "above"
    beside(ax, place, np.log2(mae), f"{mae:.1f}", where, _COLOURS[name], backed=True, weight="bold")
    best = min(run.maes, key=lambda each: run.maes[each][place])
    ax.set_title(f"All 40 test weeks: {_hours_ahead(run.horizon)}, the {best} has the lowest MAE")


def horizon_panel() -> Panel:
    def draw(run: Horizons, top: Axes, bottom: Axes) -> None:
        _draw_week(top, run)
        _draw_horizons(bottom, run)

    def describe(run: Horizons) -> str:
        naive, seasonal, model = (maes[_HORIZONS.index(run.horizon)] for maes in run.maes.values())
        return (
            f"Forecasting {_hours_ahead(run.horizon)}, the MAE is {naive:.1f} for the naive "
            f"forecast, {seasonal:.1f} for the seasonal naive forecast, and {model:.1f} for the "
            "lag model."
        )

    controls = {
        "horizon": Slider("Horizon", _HORIZONS, 1, "{} h"),
        "forecast": Choice("Forecast", tuple(_COLOURS), "naive"),
    }
    return Panel(controls, at_horizon, draw, describe, rows=2, height=5.2, height_ratios=[2, 3])


def _draw_weekly_errors(ax: Axes, run: Backtest) -> None:
    weekly, seasonal = (
        each.errors.reshape(-1, _WEEK).mean(axis=1) for each in (run, backtest("seasonal naive"))
    )
    starts = _TESTED[::_WEEK] / 24
    boxes(ax, starts + 0.5, 0, 6, weekly, TEST)
    ax.plot(starts + 3.5, seasonal, ".--", color=TRUTH, linewidth=1)
    top = 100 if weekly.max() <= 100 else 160  # only two scales, so that settings can be compared
    ax.set(ylim=(0, top), yticks=range(0, top + 1, 50), ylabel="MAE of each week")
    _month_axis(ax, labelled=False)


def _draw_rounds(ax: Axes, splits: list[tuple[np.ndarray, np.ndarray]]) -> None:
    rounds = len(splits)
    for side, colour in zip(zip(*splits, strict=True), (TRAIN, TEST), strict=True):
        first, last = np.transpose([rows[[0, -1]] for rows in side]) / 24
        boxes(ax, first, np.arange(rounds) + 0.58, last - first, 0.84, colour)
    ax.set(ylim=(rounds + 0.5, 0.5), yticks=[1, rounds], ylabel="Round")
    _month_axis(ax)


def backtest_panel() -> Panel:
    def draw(run: Backtest, top: Axes, bottom: Axes) -> None:
        _draw_weekly_errors(top, run)
        _draw_rounds(bottom, run.splits)
        top.set_title(
            f"MAE {run.errors.mean():.1f} for the {run.model}, and "
            f"{backtest('seasonal naive').errors.mean():.1f} for the seasonal naive forecast"
        )
        roles = {"training weeks": (TRAIN, "box"), "the model's test weeks": (TEST, "box")}
        key(top, {**roles, "seasonal naive forecast": (TRUTH, "--")})

    def describe(run: Backtest) -> str:
        gains = (backtest("seasonal naive").errors - run.errors).reshape(-1, _WEEK).mean(axis=1)
        weeks = len(gains) // len(run.splits)
        return (
            f"The {run.model} is fitted again every {f'{weeks} weeks' if weeks > 1 else 'week'}, "
            f"and its MAE is {run.errors.mean():.1f}. It has a lower MAE than the seasonal naive "
            f"forecast in {np.sum(gains > 0)} of the {len(gains)} test weeks."
        )

    controls = {
        "model": Choice("Model", tuple(_MODELS), "calendar tree"),
        "folds": Slider("Rounds", (2, 4, 5, 8, 10, 20, 40), 10),
        "window": Choice("Training window", tuple(_WINDOWS), "all the past"),
    }
    return Panel(controls, backtest, draw, describe, rows=2, height=4.7, height_ratios=[3, 2])


class RestOfYear(NamedTuple):
    model: str
    months: int
    actual: np.ndarray
    predicted: np.ndarray


def rest_of_year(model: str, months: int) -> RestOfYear:
    """One fit on the first months, and day-ahead forecasts of all the later hours."""
    hires, start = _hours()[0], 24 * _MONTH_STARTS[months]
    train, test = np.arange(start - (_DAY_AHEAD - 1)), np.arange(start, len(hires))
    return RestOfYear(model, months, hires[test], _forecast(model, _DAY_AHEAD, train, test))


def season_panel() -> Panel:
    def on_average(run: RestOfYear) -> str:
        excess = run.predicted.mean() / run.actual.mean() - 1
        if round(excess, 2) == 0:
            return "neither too high nor too low"
        return f"{abs(excess):.0%} too {'high' if excess > 0 else 'low'}"

    def draw(run: RestOfYear, ax: Axes) -> None:
        start, days = _MONTH_STARTS[run.months], np.arange(365) + 0.5
        boxes(ax, 0, 0, start, 7000, TRAIN, alpha=0.15)
        ax.plot(days, _hours()[0].reshape(-1, 24).sum(axis=1), color=TRUTH, linewidth=0.8)
        ax.plot(days[start:], run.predicted.reshape(-1, 24).sum(axis=1), color=TEST)
        beside(ax, 0, 6600, "training", "right", TRAIN, gap=4, weight="bold")
        ax.set(ylim=(0, 7000), yticks=range(0, 7000, 2000), ylabel="Hires a day")
        _month_axis(ax)
        key(ax, {"real hires": (TRUTH, "-"), "forecasts, added up for each day": (TEST, "-")})
        ax.set_title(f"On average, the forecasts of the {run.model} are {on_average(run)}")

    def describe(run: RestOfYear) -> str:
        return (
            f"The {run.model} is fitted once, at the end of {_MONTHS[run.months - 1]:%B}. For the "
            f"rest of the year, its MAE is {np.abs(run.actual - run.predicted).mean():.1f} hires "
            f"an hour. On average, its forecasts are {on_average(run)}."
        )

    controls = {
        "model": Choice("Model", tuple(_MODELS), "calendar tree"),
        "months": Slider("Training months", range(1, 12), 2),
    }
    return Panel(controls, rest_of_year, draw, describe)
