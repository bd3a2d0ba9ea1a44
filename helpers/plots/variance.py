"""Pictures of how estimates scatter from seed to seed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.evaluation.metrics import Metric
from helpers.evaluation.reporting import gap_text, score_text
from helpers.plots.labels import DIGIT_SPACE, beside
from helpers.plots.marks import boxes, dots, key
from helpers.plots.pictures import is_narrow, wrapped
from helpers.plots.seeds import ACCURACY, PALE, Limits, padded, score_axis
from helpers.plots.style import BASELINE, TEST, TRUTH

_MARGIN_DIGITS, _NARROW_MARGIN_DIGITS = 11, 6


def mean_and_spread(metric: Metric, scores: np.ndarray) -> str:
    return f"{score_text(metric, scores.mean())} ± {gap_text(metric, scores.std(ddof=1))}"


def scores_by_seed(
    ax: Axes,
    scores: Mapping[str, ArrayLike],
    baseline: float,
    metric: Metric = ACCURACY,
    limits: Limits | None = None,
) -> None:
    """A line of dots for each method, over a band of one standard deviation round their mean."""
    lines = [np.asarray(values, dtype=float) for values in scores.values()]
    everything = np.concatenate([*lines, [baseline]])
    left, right = padded(limits or (everything.min(), everything.max()), 0.06, 0.06)
    ax.set_xlim(left, right)
    score_axis(ax.xaxis, metric, ticks=6)
    means, spreads = np.transpose([(line.mean(), line.std(ddof=1)) for line in lines])
    boxes(ax, means - spreads, np.arange(len(lines)) - 0.4, 2 * spreads, 0.8, PALE)
    numbers = [mean_and_spread(metric, line).replace(" ±", "\n±") for line in lines]
    strips(ax, dict(zip(scores, lines, strict=True)), numbers, markersize=9, mec=TRUTH, mew=0.7)
    ax.plot([baseline] * 2, [-0.75, len(lines) - 0.5], "--", color=BASELINE, zorder=1)
    words = f"baseline {score_text(metric, baseline)}"
    words = f"← {words}" if baseline < left else f"{words} →" if baseline > right else words
    x = np.clip(baseline, left, right)
    beside(ax, x, -0.62, words, "right" if x < (left + right) / 2 else "left", BASELINE)
    key(ax, {"one seed": (TEST, "o"), "mean ± standard deviation": (PALE, "box")})


def seeds_and_truths(ax: Axes, scores: np.ndarray, truths: np.ndarray) -> None:
    """A line of dots for each sample, beside its true accuracy. `scores` is samples by seeds."""
    everything = np.append(scores, truths)
    ax.set_xlim(padded((everything.min(), everything.max()), 0.06, 0.06))
    score_axis(ax.xaxis, ACCURACY, ticks=6)
    lines = {f"Researcher {number}": line for number, line in enumerate(scores, 1)}
    errors = [f"error {100 * error:+.1f}" for error in scores.mean(axis=1) - truths]
    strips(ax, lines, [error.replace("-", "−") for error in errors], mec=TRUTH, mew=0.5)
    ax.plot(truths, range(len(truths)), "|", color=TRUTH, markersize=24, markeredgewidth=3)
    key(ax, {"10-fold with one seed": (TEST, "o"), "true accuracy": (TRUTH, "|")})


def strips(ax: Axes, lines: Mapping[str, np.ndarray], numbers: Sequence[str], **style: Any) -> None:
    """Lines of dots, with their names on the left and their `numbers` on the right."""
    ax.set_ylim(len(lines) - 0.5, -0.8)
    names, digits = list(lines), _MARGIN_DIGITS
    if is_narrow(ax):
        names, digits = [wrapped(name, 12) for name in names], _NARROW_MARGIN_DIGITS
        numbers = [wrapped(words, digits) for words in numbers]
    ax.set_yticks(range(len(lines)), names)
    down = [i + np.linspace(-0.3, 0.3, len(line)) for i, line in enumerate(lines.values())]
    dots(ax, np.concatenate(list(lines.values())), np.concatenate(down), TEST, **style)
    for place, words in enumerate(numbers):
        # The spaces keep room for longer numbers, since a panel is laid out once.
        words = "\n".join(line.ljust(digits, DIGIT_SPACE) for line in words.split("\n"))
        beside(ax, ax.get_xlim()[1], place, words, "right", weight="bold", in_layout=True)
