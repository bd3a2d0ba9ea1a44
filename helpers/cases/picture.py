"""A claim, drawn beside the truth."""

import numpy as np

from helpers.cases.judging import Judgement
from helpers.plots import BASELINE, TEST, TRUTH, figure
from helpers.plots.labels import TEST_INK, beside
from helpers.plots.pictures import Picture, is_narrow
from helpers.text.wording import opening

_CLAIM, _NEW, _BLIND = 2, 1, 0


def draw_judgement(judgement: Judgement) -> Picture:
    claim, truth, text = judgement.claim, judgement.truth, judgement.text
    drawn, ax = figure(height=3.8)
    marks = [*judgement.stretched, claim.baseline, truth.baseline, *truth.tables]
    low, high = np.nanmin(marks), np.nanmax(marks)
    room = 0.9 if is_narrow(ax) else 0.67  # for the labels
    middle, reach = (low + high) / 2, room * (high - low) or 0.05
    ax.set(xlim=(middle - reach, middle + reach), ylim=(-0.6, 2.9), title=_finding(judgement))
    better = "lower" if judgement.metric.lower_is_better else "higher"
    target = judgement.case.to_predict.name
    units = f", in the units of '{target}'" if judgement.metric.unit == "target" else ""
    ax.set_xlabel(f"{opening(judgement.metric.short)}{units} ({better} is better)")
    if judgement.metric.unit == "percent":
        ax.set_xticks([x for x in ax.get_xticks() if 0 <= x <= 1 and abs(x - middle) < reach])
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    names = ["Your claim", f"Your model, on\n{len(truth.tables)} new tables", "The baseline"]
    ax.set_yticks([_CLAIM, _NEW, _BLIND], names)

    ax.vlines(truth.score, _NEW - 0.2, _CLAIM + 0.13, TRUTH, lw=1.5, zorder=4)
    ax.hlines(_CLAIM, *judgement.stretched, TEST, lw=1.5)
    ax.hlines(_CLAIM, claim.low, claim.high, TEST, lw=8)
    ax.plot(claim.score, _CLAIM, "o", color=TEST_INK, markersize=10)
    claimed = f"{text(claim.score)}\n({text(claim.low)} to {text(claim.high)})"
    beside(ax, claim.score, _CLAIM, claimed, "above", TEST_INK, gap=10)

    spread = np.linspace(-0.12, 0.12, len(truth.tables))
    ax.plot(truth.tables, _NEW + spread, "o", color=TRUTH, alpha=0.35, markersize=5)
    beside(ax, truth.score, _NEW, f"true {text(truth.score)}", "below", gap=15, weight="bold")

    ax.plot(truth.baseline, _BLIND, "|", color=BASELINE, markersize=16, markeredgewidth=3)
    ax.plot(claim.baseline, _BLIND, "o", color=TEST_INK, fillstyle="none", markersize=9)
    beside(ax, claim.baseline, _BLIND, f"yours {text(claim.baseline)}", "above", TEST_INK, gap=10)
    beside(ax, truth.baseline, _BLIND, f"true {text(truth.baseline)}", "below", "#555555", gap=10)
    drawn.description = judgement.summary
    return drawn


def _finding(judgement: Judgement) -> str:
    claim = judgement.claim
    if claim.low <= judgement.truth.score <= claim.high:
        return "The truth lies inside your interval"
    if judgement.holds:
        return "The truth lies just outside your interval"
    return f"Your model is {'worse' if judgement.optimistic else 'better'} than you claimed"
