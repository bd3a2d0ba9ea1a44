"""Pictures of any evaluation or comparison. They must cope with any names and class counts."""

from collections.abc import Iterable
from string import ascii_lowercase
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from helpers.errors import InputError
from helpers.evaluation import Comparison, Evaluation, ranking, reporting
from helpers.evaluation.items import ItemScores
from helpers.plots.labels import short_name
from helpers.plots.marks import key, share_axes
from helpers.plots.pictures import Picture, figure, is_narrow
from helpers.plots.style import BASELINE, CLASSES, MARKERS, TEST, TRUTH, literal
from helpers.text.wording import counted, opening

_MOST_POINTS = 2000
_BINS, _FEWEST_IN_A_BIN = 10, 20
_MOST_CLASSES_NAMED, _MOST_CURVES = 12, 6
_LINES = "-", "--", "-."


def draw(result: Evaluation | Comparison) -> Picture:
    """A matplotlib figure of the result. It shows itself in a notebook, and has `savefig`."""
    if isinstance(result, Comparison):
        return _comparison(result)
    if not isinstance(result, Evaluation):
        raise InputError("Give draw the result of evaluate or compare.")
    ranked = result.classes is not None and not np.isnan(result.metrics["pooled_roc_auc"])
    if isinstance(result, ItemScores):
        drawn, ax = figure(height=3)
        _item_scores(ax, result)
    elif result.classes is None:
        drawn, (left, right) = figure(columns=2, height=4)
        predicted_and_actual(left, result)
        _residuals(right, result)
    elif ranked:
        calibrated = not np.isnan(result.metrics["brier"])
        drawn, axes = figure(columns=2, rows=2, height=7)
        confusion(axes[0, 0], result)
        _curves(result, *axes.flat[1 : 3 + calibrated])
        axes[1, 1].set_visible(calibrated)
    else:
        drawn, ax = figure(height=4)
        confusion(ax, result)
    drawn.description = result.sentence(result.headline)
    words = fill(drawn.description, 54 if is_narrow(drawn.axes[0]) else 100)
    drawn.suptitle(literal(words), x=0.01, ha="left", size=11, weight=400)
    return drawn


def confusion(ax: Axes, result: Evaluation) -> None:
    """Shaded by the share of each actual class, so that a rare class shows as much as any."""
    cells = result.confusion.to_numpy()
    shares = cells / cells.sum(axis=1, keepdims=True).clip(1)
    shades = LinearSegmentedColormap.from_list("test", ["white", TEST])
    ax.imshow(shares, cmap=shades, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    ax.set(xlabel="Predicted class", ylabel="Actual class", xticks=[], yticks=[])
    ax.set_title(f"{result.correct:,} right, {result.incorrect:,} wrong")
    if len(cells) > _MOST_CLASSES_NAMED:
        return
    names, size = [short_name(name) for name in result.confusion.index], 10 if len(cells) < 7 else 8
    heads = names
    if len(names) * max(map(len, names)) > 28:  # no room side by side: letters stand in
        heads = list(ascii_lowercase[: len(names)])
        names = [f"{name} ({letter})" for name, letter in zip(names, heads, strict=True)]
    ax.set_xticks(range(len(names)), heads, fontsize=size)
    ax.set_yticks(range(len(names)), names, fontsize=size)
    if len(cells) * (len(str(cells.max())) + 1) <= 36:
        for (row, column), count in np.ndenumerate(cells):
            if count or len(cells) < 7:
                ax.text(column, row, str(count), ha="center", va="center", fontsize=size)


def predicted_and_actual(ax: Axes, result: Evaluation) -> None:
    actual, predicted = _some_predictions(result)
    _scatter(ax, predicted, actual, "Actual")
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, color=TRUTH, linewidth=1, label="no error")
    ax.legend(loc="upper left")
    ax.set_title(_title(result, "r2"))


def intervals(ax: Axes, table: pd.DataFrame, texts: list[str], colours: Any = TEST) -> None:
    """A labelled dot and bar for each row of `table`, whose columns are a value, low and high."""
    places, (values, lows, highs) = np.arange(len(table)), table.to_numpy(float).T
    ax.hlines(places, lows, highs, color=colours, linewidth=5)
    ax.plot(values, places, "o", color=TRUTH, markersize=8, markeredgecolor="white")
    for place, (value, text) in enumerate(zip(values, texts, strict=True)):
        if np.isnan(value):
            ax.text(0.5, place, text, ha="center", va="center", transform=ax.get_yaxis_transform())
        else:
            box = {"facecolor": "white", "linewidth": 0, "pad": 1}
            ax.annotate(
                text, (value, place), (0, 8), "data", "offset points", ha="center", bbox=box
            )
    ax.set_yticks(places, table.index)
    ax.set_ylim(len(table) - 0.6, -0.7)
    ax.margins(x=0.12)
    ax.locator_params(axis="x", nbins=5)


def model_scores(
    ax: Axes, table: pd.DataFrame, texts: list[str], label: str, naive: Iterable[float] = ()
) -> None:
    """A line for each row of `table`, which has `score`, `low`, `high` and `baseline`.

    `naive` holds the score of the last value, if the rows are in time order.
    """
    places = np.arange(len(table))
    ax.vlines(table["baseline"], places - 0.5, places + 0.5, color=BASELINE, linestyle="--")
    intervals(ax, table[["score", "low", "high"]].rename(lambda n: n.replace(" ", "\n")), texts)
    ax.set_xlabel(label)
    plain_numbers(ax.xaxis)
    entries = {"score": (TRUTH, "o"), "95% interval": (TEST, "-"), "baseline": (BASELINE, "--")}
    for score in naive:
        ax.axvline(score, color=TRUTH, linestyle=":")
        entries["last value"] = TRUTH, ":"
    if table["low"].isna().all():
        del entries["95% interval"]
    key(ax, entries)


def plain_numbers(*axes: Axis) -> None:
    """Each tick says its own size, with no "1e6" in a corner to run into the title."""
    for axis in axes:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(
            lambda x, _: f"{x / 1e6:,.10g}M" if abs(x) >= 1e6 else f"{x:,.10g}"
        )


def _comparison(result: Comparison) -> Picture:
    """Every bar is a difference, since two scores' own intervals can overlap though one wins."""
    metric, tables = result.definition, {}
    gaps = {"model": result.against_baselines, "pair": result.differences}
    if len(result.baselines) > 1:
        gaps = {"gap": gaps.pop("model"), **gaps}
    else:
        gaps["model"] = gaps["model"].replace({"baseline": {"constant": "baseline"}})
    for kind, table in gaps.items():
        names = [f"{short_name(a)} − {short_name(b)}" for a, b in table.iloc[:, :2].to_numpy()]
        if names:
            tables[kind] = table[["difference", "low", "high"]].set_axis(names)
    if not tables:
        return draw(result.evaluations[result.best])
    heights = [len(table) + 0.3 for table in tables.values()]
    drawn, axes = figure(
        rows=len(tables),
        height=1 + 0.45 * (sum(heights) + len(tables)),
        sharex=True,
        squeeze=False,
        height_ratios=heights,
    )
    for ax, (kind, table) in zip(axes.flat, tables.items(), strict=True):
        texts = [reporting.gap_text(metric, value) for value in table.iloc[:, 0]]
        ax.axvline(0, color=BASELINE, linestyle="--", linewidth=1.2)
        clear = (table["low"] > 0) | (table["high"] < 0)
        scaled = table.astype(float) * (100 if metric.unit == "percent" else 1)
        intervals(ax, scaled, texts, np.where(clear, CLASSES[2], TEST))
        ax.set_title(f"Clear of zero, in dark blue: {clear.sum()} of {counted(len(table), kind)}")
    unit = " (points)" if metric.unit == "percent" else ""
    side = "left" if metric.lower_is_better else "right"
    ax.set_xlabel(
        f"Difference in {short_name(metric.short, 30)}{unit}, with its "
        f"{reporting.interval_name(result.level)}.\n"
        f"To the {side} of zero, the first named is better."
    )
    drawn.description = result.verdict
    return drawn


def _curves(
    result: Evaluation, roc: Axes, precision: Axes, calibration: Axes | None = None
) -> None:
    table, split, codes = result.by_class, result.held_out.split, _curve_classes(result)
    pooled, entries = np.isnan(result.metrics["roc_auc"]), {}
    for place, code in enumerate(codes):
        colour, line = CLASSES[place], _LINES[place % len(_LINES)]
        entries[f"'{short_name(table.index[code])}' as positive"] = colour, line
        ranked = result.estimates.predictions.ranked(code)
        roc.plot(*ranking.roc_curve(ranked, 0 * split if pooled else split), line, color=colour)
        recalls, precisions = ranking.precision_recall_curve(ranked)
        steps = np.r_[0, recalls], np.r_[precisions[0], precisions]
        precision.plot(*steps, line, color=colour, drawstyle="steps-pre")
        if calibration is not None:
            points = calibration_curve(result, code)
            calibration.plot(*points, line, color=colour, marker=MARKERS[place], markersize=5)
    entries["guessing"] = BASELINE, ":"
    roc.plot([0, 1], [0, 1], ":", color=BASELINE, zorder=1)
    share_axes(roc, "False positive rate", "True positive rate")
    roc.set_title(_title(result, "pooled_roc_auc" if pooled else "roc_auc"))
    share_axes(precision, "Recall", "Precision")
    if len(codes) == 1:
        precision.plot([0, 1], precisions[[-1, -1]], ":", color=BASELINE, zorder=1)
        found = np.nansum(np.diff(recalls, prepend=0) * precisions)
        precision.set_title(f"Average precision {found:.3f}")
    else:
        some = len(codes) < np.count_nonzero(table["support"])
        precision.set_title(f"The {len(codes)} largest classes" if some else "Precision and recall")
    if calibration is not None:
        entries["calibrated"] = TRUTH, ":"
        calibration.plot([0, 1], [0, 1], ":", color=TRUTH, linewidth=1.5, zorder=1)
        share_axes(calibration, "Predicted probability", "Share with the class")
        calibration.set_title(_title(result, "brier"))
    key(roc, entries, columns=3)


def calibration_curve(result: Evaluation, code: int) -> list[np.ndarray]:
    """The mean probability and the class's share, in bins of about equally many rows."""
    predictions = result.estimates.predictions
    assert predictions.probabilities is not None
    said, (_, _, positive, negative) = predictions.probabilities[:, code], predictions.ranked(code)
    bins = np.clip(result.held_out.distinct_rows // _FEWEST_IN_A_BIN, 2, _BINS)
    place = np.quantile(said, np.arange(1, bins) / bins).searchsorted(said)
    weights = positive + negative
    rows, *sums = (np.bincount(place, values) for values in (weights, said * weights, positive))
    return [total[rows > 0] / rows[rows > 0] for total in sums]


def _curve_classes(result: Evaluation) -> list[int]:
    """The positive class; or the rarer of two; or the largest of many."""
    support, positive = result.by_class["support"].to_numpy(), result.held_out.positive
    if positive is not None and support[positive]:
        return [positive]
    by_size = [code for code in np.argsort(-support, kind="stable").tolist() if support[code]]
    return by_size[1:] if len(by_size) == 2 else sorted(by_size[:_MOST_CURVES])


def _item_scores(ax: Axes, result: ItemScores) -> None:
    scores = result.predictions["score"]
    values, counts = np.unique(scores, return_counts=True)
    if len(values) <= _MOST_CLASSES_NAMED:
        ax.bar_label(ax.bar([f"{value:.3g}" for value in values], counts, color=TEST))
    else:
        ax.hist(scores, bins=20, color=TEST, edgecolor="white")
    ax.set(xlabel="Score", ylabel="Items")
    ax.margins(y=0.15)


def _residuals(ax: Axes, result: Evaluation) -> None:
    actual, predicted = _some_predictions(result)
    _scatter(ax, predicted, actual - predicted, "Residual (actual − predicted)")
    ax.axhline(0, color=TRUTH, linewidth=1)
    ax.set_title(f"{_title(result, 'mae')}, {_title(result, 'rmse')}")


def _some_predictions(result: Evaluation) -> np.ndarray:
    """A random sample, with the worst misses, which weigh most on the scores."""
    sums = result.estimates.pooled
    sample = np.random.default_rng(0).permutation(len(sums.actual))[:_MOST_POINTS]
    shown = np.union1d(sample, sums.predictions.misses[0].argsort()[-10:])
    return np.array([sums.actual[shown], sums.predicted[shown]])


def _scatter(ax: Axes, predicted: np.ndarray, values: np.ndarray, label: str) -> None:
    ax.scatter(predicted, values, s=16, color=TEST, alpha=0.7, linewidths=0)
    ax.set(xlabel="Predicted, in the target's units", ylabel=label)
    ax.locator_params(nbins=4)


def _title(result: Evaluation, name: str) -> str:
    metric = result.definitions[name]
    return f"{opening(metric.short)} {reporting.score_text(metric, result.metrics[name])}"
