"""The panels of lesson 15, and the simulated clinic after a shift."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy.optimize import brentq
from scipy.special import log_ndtr, logit, ndtr, ndtri
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from helpers.errors import InputError
from helpers.evaluation import wilson_interval
from helpers.panels.controls import SEED, Choice, Slider, Toggle, WebFrames
from helpers.panels.panel import Panel
from helpers.plots import BASELINE, CLASSES, TEST, TRUTH, boxes, key
from helpers.plots.pictures import is_narrow
from helpers.population import clinic
from helpers.text.wording import counted, listed

_USUAL_ACCURACY = 0.8


class SubgroupScores(NamedTuple):
    """One entry for each subgroup, from the lowest score to the highest."""

    scores: np.ndarray
    truths: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    retest: float  # of the lowest, on as many fresh rows
    rows: int

    @property
    def alarms(self) -> np.ndarray:
        return self.highs < _USUAL_ACCURACY


def subgroup_scores(
    subgroups: int, rows: int, gap: int, seed: int, bonferroni: bool
) -> SubgroupScores:
    """The model is truly 80% accurate in every subgroup but one, which is `gap` points worse."""
    random, truths = np.random.default_rng(seed), np.full(subgroups, _USUAL_ACCURACY)
    truths[0] -= gap / 100
    scores = (random.random((subgroups, rows)) < truths[:, None]).mean(axis=1)
    order = np.lexsort((random.random(subgroups), scores))  # ties must not favour the weak one
    scores, truths = scores[order], truths[order]
    level = 1 - 0.05 / (subgroups if bonferroni else 1)
    lows, highs = np.transpose([wilson_interval(score, rows, level) for score in scores])
    retest = random.binomial(rows, truths[0]) / rows
    return SubgroupScores(scores, truths, lows, highs, retest, rows)


@(
    WebFrames(subgroups=(2, 10, 20, 40), gap=(0, 10, 20))
    .seeds_at(gap=[10])
    .seeds_at(gap=[10], rows=(30, 100, 300, 1000), bonferroni=[True])
)
def worst_subgroup_panel() -> Panel:
    def draw(run: SubgroupScores, ax: Axes) -> None:
        places = np.arange(1, len(run.scores) + 1)
        ax.vlines(
            places, run.lows, run.highs, colors=[CLASSES[0] if a else TEST for a in run.alarms]
        )
        ax.plot(places[~run.alarms], run.scores[~run.alarms], "o", color=TEST)
        ax.plot(places[run.alarms], run.scores[run.alarms], "v", color=CLASSES[0], markersize=9)
        ax.hlines(run.truths, places - 0.5, places + 0.5, color=TRUTH, linewidth=1.5)
        reach = 3.2 / np.sqrt(run.rows)  # room for the longest interval of any seed
        ax.set_ylim(max(run.truths.min() - reach, 0), min(_USUAL_ACCURACY + reach, 1.02))
        ax.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
        ax.set(xlim=(0.4, len(places) + 0.6), ylabel="Accuracy")
        step = 1 + (len(places) - 1) // (10 if is_narrow(ax) else 20)
        ax.set(xticks=places[::step], xlabel="Subgroups, lowest score first")
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.set_title(
            f"The lowest score is {run.scores[0]:.0%}, where the truth is {run.truths[0]:.0%}"
        )
        entries = {"score and interval": (TEST, "o"), "truth": (TRUTH, "-")}
        alarm = {"warning: the whole interval is below 80%": (CLASSES[0], "v")}
        # A narrow key takes more lines with the warning, and the layout is fixed once.
        key(ax, entries | alarm if run.alarms.any() or is_narrow(ax) else entries)

    def describe(run: SubgroupScores) -> str:
        weak = run.truths < _USUAL_ACCURACY
        caught = "gets a warning" if run.alarms[weak].any() else "gets no warning"
        return (
            f"The lowest subgroup scores {run.scores[0]:.0%}, and {run.retest:.0%} when tested "
            f"again on new rows. The intervals give "
            f"{counted(int(run.alarms[~weak].sum()), 'false positive')}."
            + (
                f" The truly weak subgroup is number {weak.argmax() + 1}, and {caught}."
                * bool(weak.any())
            )
        )

    controls = {
        "subgroups": Slider("Subgroups", (2, 5, 10, 20, 40), 20),
        "rows": Slider("Rows in each", (30, 100, 300, 1000), 30, "{:,}"),
        "gap": Slider("One is worse by", (0, 5, 10, 20), 0, "{} points"),
        "seed": SEED,
        "bonferroni": Toggle("Bonferroni", False),
    }
    return Panel(controls, subgroup_scores, draw, describe, height=3.9)


_PREVALENCE_IN_A = 0.3
_RATES = ("TP rate", "FP rate", "precision")


def rates_in_two_subgroups(equal: str, prevalence: float, roc_area: float) -> np.ndarray:
    """Rows A and B; columns as in _RATES. In both, the ill score `gap` higher on a bell curve."""
    gap, prevalences = np.sqrt(2) * ndtri(roc_area), np.array([_PREVALENCE_IN_A, prevalence])

    def log_odds_if_flagged(threshold: float, share_ill: float) -> float:
        return logit(share_ill) + log_ndtr(gap - threshold) - log_ndtr(-threshold)

    thresholds = np.full(2, gap / 2)
    if equal == "precision":
        wanted = log_odds_if_flagged(gap / 2, _PREVALENCE_IN_A)
        thresholds[1] = brentq(lambda t: log_odds_if_flagged(t, prevalence) - wanted, -10, 10)
    tp_rates, fp_rates = ndtr(gap - thresholds), ndtr(-thresholds)
    hits, false_alarms = prevalences * tp_rates, (1 - prevalences) * fp_rates
    return np.c_[tp_rates, fp_rates, hits / (hits + false_alarms)]


def parity_panel() -> Panel:
    def unequal(rates: np.ndarray) -> list[str]:
        return [name for name, pair in zip(_RATES, rates.T, strict=True) if np.ptp(pair) > 1e-9]

    def draw(rates: np.ndarray, ax: Axes) -> None:
        for name, row, colour, offset in zip("AB", rates, CLASSES, (-0.37, 0.02), strict=False):
            boxes(ax, np.arange(3) + offset, 0, 0.35, row, colour)
            for place, rate in enumerate(row):
                words = f"{name}\n{rate:.1%}" if is_narrow(ax) else f"{name}: {rate:.1%}"
                ax.text(place + offset + 0.175, rate + 0.025, words, ha="center")
        ax.set(xlim=(-0.5, 2.5), ylim=(0, 1.2 if is_narrow(ax) else 1.12))
        ax.set(yticks=[0, 0.5, 1], ylabel="Rate")
        ax.set_xticks(range(3), _RATES)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        differing = listed(unequal(rates), quote="")
        ax.set_title(f"The subgroups differ in {differing}" if differing else "All three are equal")

    def describe(rates: np.ndarray) -> str:
        sentences = [
            f"Subgroup {name} has a TP rate of {tp_rate:.1%}, an FP rate of {fp_rate:.1%} and a "
            f"precision of {precision:.1%}."
            for name, (tp_rate, fp_rate, precision) in zip("AB", rates, strict=True)
        ]
        if not unequal(rates):
            sentences.append("The prevalences are equal, so both choices give these rates.")
        return " ".join(sentences)

    controls = {
        "equal": Choice("Make equal", ("TP and FP rates", "precision"), "TP and FP rates"),
        "prevalence": Slider("Prevalence in B", (0.05, 0.1, 0.15, 0.2, 0.25, 0.3), 0.1, "{:.0%}"),
        "roc_area": Slider("ROC AUC", (0.8, 0.9, 0.95, 0.99, 0.999), 0.9),
    }
    return Panel(controls, rates_in_two_subgroups, draw, describe, height=3.3)


_SHIFTS = ("mix", "prevalence", "relation")


@dataclass(frozen=True)
class ShiftedClinic:
    """`clinic()` after a shift in its "mix", "prevalence" or "relation", of a size from 0 to 4."""

    kind: str
    size: float

    def __post_init__(self) -> None:
        if self.kind not in _SHIFTS or not 0 <= self.size <= 4:
            raise InputError(f"Give one of {listed(_SHIFTS)}, and a size from 0 to 4.")

    def sample(self, rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        random = np.random.default_rng(seed)
        # At least two in five are kept, so this many candidates leave enough.
        X, chance, kept = self._shifted(random.standard_normal((3 * rows + 200, clinic().features)))
        chosen = np.flatnonzero(random.random(len(X)) < kept)[:rows]
        return X[chosen], (random.random(rows) < chance[chosen]).astype(int)

    def true_accuracy(self, fitted_model: Any) -> float:
        X, chance, kept = self._shifted(clinic().census[0])
        right = np.where(fitted_model.predict(X) == 1, chance, 1 - chance)
        return float(np.average(right, weights=kept))

    def _shifted(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The old clinic's rows as they are now, their chances of illness, and of still coming."""
        chance_of, everyone = clinic().probability, np.ones(len(X))
        first, fourth = np.eye(X.shape[1])[[0, 3]]
        if self.kind == "mix":
            moved = X - fourth * self.size / 2
            return moved, chance_of(moved), everyone
        if self.kind == "relation":
            return X, chance_of(X * (1 - first * self.size / 4)), everyone
        chance = chance_of(X)
        kept = chance + (1 - chance) * (1 - self.size / 5)  # a share of the well stay away
        return X, chance / kept, kept


@cache
def _clinic_model() -> LogisticRegression:
    return LogisticRegression().fit(*clinic().sample(1000, seed=0))


class ShiftEstimates(NamedTuple):
    p_new: np.ndarray  # the detector's answers: a row for the old patients, and one for the new
    detector_area: float
    effective_rows: float
    estimates: dict[str, float]
    truth: float
    size: int


def shift_estimates(kind: str, size: int, seed: int) -> ShiftEstimates:
    """From 2,000 old test rows with labels, and 2,000 new rows without."""
    model, shifted = _clinic_model(), ShiftedClinic(kind, size)
    (X_old, y_old), (X_new, _) = clinic().sample(2000, seed), shifted.sample(2000, 100 + seed)
    X, is_new = np.vstack([X_old, X_new]), np.repeat([False, True], 2000)
    cv = StratifiedKFold(3, shuffle=True, random_state=1)
    p_new = cross_val_predict(LogisticRegression(), X, is_new, cv=cv, method="predict_proba")[:, 1]
    weights = p_new[~is_new] / (1 - p_new[~is_new])

    flagged = model.predict(X_old)
    tp_rate, fp_rate = flagged[y_old == 1].mean(), flagged[y_old == 0].mean()
    prevalence = np.clip((model.predict(X_new).mean() - fp_rate) / (tp_rate - fp_rate), 0, 1)
    estimates = {
        "not reweighted": np.mean(flagged == y_old),
        "by features": np.average(flagged == y_old, weights=weights),
        "by class": prevalence * tp_rate + (1 - prevalence) * (1 - fp_rate),
    }
    return ShiftEstimates(
        p_new.reshape(2, -1),
        roc_auc_score(is_new, p_new),
        weights.sum() ** 2 / np.sum(weights**2),
        estimates,
        shifted.true_accuracy(model),
        size,
    )


def _draw_detector(ax: Axes, run: ShiftEstimates) -> None:
    edges = np.linspace(0, 1, 22)  # an odd number of bins, so that one is centred on a half
    shares = [np.histogram(p, edges)[0] / len(p) for p in run.p_new]
    for share, colour in zip(shares, (TEST, CLASSES[2]), strict=True):
        boxes(ax, edges[:-1], 0, edges[1], share, colour, alpha=0.6)
    top = 1 if np.max(shares) > 0.3 else 0.3
    ax.set(xlim=(0, 1), ylim=(0, top), xticks=[0, 0.5, 1], yticks=[0, top / 2, top])
    ax.set(xlabel="Detector's probability of “new”", ylabel="Share of the rows")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(f"Detector's ROC AUC: {run.detector_area:.2f}")


def _draw_estimates(ax: Axes, run: ShiftEstimates) -> None:
    scores, lines = list(run.estimates.values()), [2, 1, 0]
    ax.axvline(run.truth, color=TRUTH, linewidth=1.5)
    ax.hlines(lines, run.truth, scores, color=BASELINE, linewidth=1)
    ax.plot(scores, lines, "o", color=TEST, markersize=10)
    for score, line in zip(scores, lines, strict=True):
        side, nudge = ("left", 0.004) if score > run.truth else ("right", -0.004)
        ax.text(score + nudge, line + 0.17, f"{score:.1%}", ha=side)
    ax.set(xlim=(0.53, 0.92), ylim=(-0.5, 2.6), xticks=[0.6, 0.7, 0.8, 0.9])
    ax.set_yticks(lines, list(run.estimates))
    ax.set_xlabel("Accuracy, estimated from the old rows")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(f"True accuracy now: {run.truth:.1%}")


@WebFrames().seeds_at(kind=["mix"], size=(1, 4)).seeds_at(size=[4])
def shift_panel() -> Panel:
    def draw(run: ShiftEstimates, left: Axes, right: Axes) -> None:
        _draw_detector(left, run)
        _draw_estimates(right, run)
        rows = {"old rows": ((TEST, 0.6), "box"), "new rows": ((CLASSES[2], 0.6), "box")}
        key(left, {**rows, "estimate": (TEST, "o"), "truth": (TRUTH, "-")})

    def describe(run: ShiftEstimates) -> str:
        old, by_features, by_class = run.estimates.values()
        return (
            f"The detector's ROC AUC is {run.detector_area:.2f}, and the model's true accuracy is "
            f"now {run.truth:.1%}. The old rows say {old:.1%}; reweighted by features, "
            f"{by_features:.1%} (effective sample size {run.effective_rows:,.0f}); "
            f"by class, {by_class:.1%}."
        ) + ("" if run.size else " At size 0 nothing has shifted, so the kind has no effect.")

    controls = {
        "kind": Choice("Shift in the", _SHIFTS, "mix"),
        "size": Slider("Size of shift", range(5), 3),
        "seed": SEED,
    }
    return Panel(controls, shift_estimates, draw, describe, columns=2)
