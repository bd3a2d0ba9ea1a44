"""The panels of lesson 05."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from scipy.special import logit
from sklearn.metrics import auc, roc_curve

from helpers.errors import InputError
from helpers.evaluation import Evaluation, evaluate
from helpers.evaluation.inputs import positive_class
from helpers.evaluation.ranking import ratio
from helpers.panels.controls import FOLDS, SEED, Choice, Control, Count, Slider, WebFrames
from helpers.panels.datasets import loans, loans_as_numbers, logistic_regression
from helpers.panels.material import folds_for, own_material
from helpers.panels.panel import Panel
from helpers.plots.classification import named_matrix
from helpers.plots.labels import beside, label_lines, shortened
from helpers.plots.marks import FAINT, as_one_line, boxes, key, share_axes
from helpers.plots.style import BASELINE, CLASSES, TEST, TRUTH, literal
from helpers.text.reports import shown
from helpers.text.wording import counted, listed
from helpers.weka import C45Classifier, WekaKFold

_LOGISTIC, _TREE = "logistic regression", "C4.5 tree"
_SCREENED = 10_000  # whole percentages of whole percentages of this are whole rows
_THRESHOLD = Slider("Threshold", [step / 20 for step in range(21)], 0.5, "{:.2f}")
_WHY_UNDEFINED = {
    "Precision": "nothing is predicted positive",
    "Recall": "no row is positive",
    "FP rate": "no row is negative",
    "F1": "no row is positive or predicted positive",
    "Kappa": "chance alone would get every row right",
}
_CURVES = {
    "baseline": (BASELINE, ":", 2),
    "recall": (CLASSES[6], "--", 2),
    "accuracy": (CLASSES[2], "-", 2),
    "precision": (CLASSES[0], "-", 3.5),
}
_PREVALENCE_TICKS = 0.01, 0.1, 0.5, 0.9, 0.99


class Matrix(NamedTuple):
    """Four counts, or four arrays of them. An undefined score is NaN."""

    tn: Any
    fp: Any
    fn: Any
    tp: Any

    @property
    def scores(self) -> dict[str, Any]:
        tn, fp, fn, tp = self
        rows = tn + fp + fn + tp
        by_chance = (tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)
        return {
            "Accuracy": (tp + tn) / rows,
            "Precision": ratio(tp, tp + fp),
            "Recall": ratio(tp, tp + fn),
            "FP rate": ratio(fp, fp + tn),
            "F1": ratio(2 * tp, 2 * tp + fp + fn),
            "Kappa": ratio(rows * (tp + tn) - by_chance, rows**2 - by_chance),
        }

    @property
    def baseline_accuracy(self) -> Any:
        return np.maximum(self.tp + self.fn, self.tn + self.fp) / sum(self)


def typed_matrix(tn: int, fp: int, fn: int, tp: int) -> Matrix:
    if not any((tn, fp, fn, tp)):
        raise InputError("All four counts are 0, so there is nothing to score. Raise a count.")
    return Matrix(tn, fp, fn, tp)


@(
    WebFrames(tn=(), fp=(), fn=(), tp=())
    .preset("The tree", tn=588, fp=112, fn=183, tp=117)
    .preset("Always good", tn=700, fp=0, fn=300, tp=0)
    .preset("Flag everyone", tn=0, fp=700, fn=0, tp=300)
    .preset("Many true negatives", tn=5000, fp=112, fn=183, tp=117)
)
def matrix_panel() -> Panel:
    def draw(matrix: Matrix, left: Axes, right: Axes) -> None:
        named_matrix(left, matrix)
        _draw_score_bars(right, matrix.scores)
        left.set_title("The four counts")
        right.set_title("The metrics from those counts")

    def describe(matrix: Matrix) -> str:
        scores = matrix.scores
        defined = [
            f"{name} {shown(value, '.3f')}."
            for name, value in scores.items()
            if not np.isnan(value)
        ]
        undefined = [
            f"{name} is undefined: {why}."
            for name, why in _WHY_UNDEFINED.items()
            if np.isnan(scores[name])
        ]
        baseline = (
            f"Always predicting the majority class has accuracy {matrix.baseline_accuracy:.3f}."
        )
        return " ".join([*defined, *undefined, baseline])

    start = Matrix(tn=588, fp=112, fn=183, tp=117)
    controls = {name: Count(name.upper(), range(100_001), n) for name, n in start._asdict().items()}
    return Panel(controls, typed_matrix, draw, describe, columns=2, height=3.2)


class Screening(NamedTuple):
    prevalence: float
    matrix: Matrix
    prevalences: np.ndarray
    everywhere: Matrix


def screening(prevalence: float, tp_rate: float, fp_rate: float) -> Screening:
    """The expected counts when a classifier with these two rates meets 10,000 rows."""

    def expected(share: Any) -> Matrix:
        positives, negatives = _SCREENED * share, _SCREENED * (1 - share)
        fp, tp = negatives * fp_rate, positives * tp_rate
        return Matrix(negatives - fp, fp, positives - tp, tp)

    prevalences = np.arange(10, 991, 2) / 1000
    counts = Matrix(*map(round, expected(prevalence)))
    return Screening(prevalence, counts, prevalences, expected(prevalences))


@WebFrames(
    prevalence=(0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.9, 0.99),
    tp_rate=(0.1, 0.5, 0.8, 0.9, 1),
    fp_rate=(0, 0.01, 0.05, 0.1, 0.5),
)
def prevalence_panel() -> Panel:
    def draw(run: Screening, left: Axes, right: Axes) -> None:
        curves = {name.lower(): values for name, values in run.everywhere.scores.items()}
        curves["baseline"] = run.everywhere.baseline_accuracy
        named_matrix(left, run.matrix, ("healthy", "ill"))
        _draw_scores_by_prevalence(right, run.prevalences, curves, run.prevalence)
        left.set_title(f"{run.matrix.tp + run.matrix.fn:,} of {_SCREENED:,} are ill")
        scores = run.matrix.scores
        right.set_title(f"Precision {scores['Precision']:.1%}, accuracy {scores['Accuracy']:.1%}")

    def describe(run: Screening) -> str:
        matrix, scores = run.matrix, run.matrix.scores
        return (
            f"At a prevalence of {run.prevalence:.0%}, {matrix.tp:,} of the "
            f"{matrix.tp + matrix.fp:,} people flagged are ill: precision "
            f"{scores['Precision']:.1%}, recall {scores['Recall']:.0%}. Accuracy is "
            f"{scores['Accuracy']:.1%}, and the baseline's is {matrix.baseline_accuracy:.1%}."
        )

    def percentages(label: str, values: list[int], default: int) -> Slider:
        return Slider(label, [value / 100 for value in values], default / 100, "{:.0%}")

    controls = {
        "prevalence": percentages("Prevalence", [1, 2, 5, *range(10, 91, 10), 95, 99], 50),
        "tp_rate": percentages("TP rate", [*range(10, 91, 10), 95, 99, 100], 80),
        "fp_rate": percentages("FP rate", [0, 1, 2, 5, *range(10, 51, 10)], 10),
    }
    return Panel(controls, screening, draw, describe, columns=2, width_ratios=[9, 11])


class Ranking(NamedTuple):
    """Cross-validated probabilities, and ROC curves from flagging nobody to flagging all."""

    is_positive: np.ndarray
    p_positive: np.ndarray
    pooled: tuple[np.ndarray, np.ndarray]
    rounds: list[tuple[np.ndarray, np.ndarray]]  # of those that test both classes
    pooled_area: float
    mean_area: float

    @classmethod
    def of(cls, result: Evaluation, positive: Any) -> "Ranking":
        rows = result.predictions
        is_positive = (rows["actual"] == positive).to_numpy()
        p_positive, split = rows[f"p_{positive}"].to_numpy(), rows["split"].to_numpy()
        pooled = roc_curve(is_positive, p_positive, drop_intermediate=False)[:2]
        rounds = [
            roc_curve(is_positive[split == number], p_positive[split == number])[:2]
            for number in np.unique(split)
            if 0 < is_positive[split == number].mean() < 1
        ]
        mean_area = result.by_class["roc_auc"].to_dict()[positive]
        return cls(is_positive, p_positive, pooled, rounds, auc(*pooled), mean_area)


@lru_cache(maxsize=64)
def ranking(model: str, folds: int, seed: int) -> Ranking:
    X, y = loans()
    cv = WekaKFold(folds, seed)
    if model == _TREE:
        return Ranking.of(evaluate(C45Classifier(), X, y, cv=cv), "bad")
    return Ranking.of(evaluate(logistic_regression(), loans_as_numbers()[0], y, cv=cv), "bad")


class Flagging(NamedTuple):
    threshold: float
    matrix: Matrix
    ranking: Ranking

    @classmethod
    def at(cls, threshold: float, ranked: Ranking) -> "Flagging":
        cells = 2 * ranked.is_positive + (ranked.p_positive > threshold)
        return cls(threshold, Matrix(*np.bincount(cells, minlength=4).tolist()), ranked)


def flagging(threshold: float, model: str, folds: int, seed: int) -> Flagging:
    return Flagging.at(threshold, ranking(model, folds, seed))


@WebFrames(folds=(2, 10)).seeds_at(
    threshold=(0, 0.5), model=("logistic regression", "C4.5 tree"), folds=(2, 10)
)
def threshold_panel(
    X: Any = None, y: Any = None, model: Any = None, *, positive: Any = None
) -> Panel:
    """One threshold on its curves: for the loans, or for your own rows and classifier.

    `positive` is the class to flag. Of two classes, it is the rarer unless you say.
    """
    own = own_material(X, y, model, classify=True)
    if own is None:
        if positive is not None:
            raise InputError("Give all three of X, y and model with positive=, or leave it out.")
        models = Choice("Model", (_LOGISTIC, _TREE), _LOGISTIC)
        controls = {"threshold": _THRESHOLD, "model": models, "folds": FOLDS, "seed": SEED}
        return _panel_of_flags(controls, flagging, "good loan", "bad loan")
    if not hasattr(model, "predict_proba"):
        raise InputError(
            f"{type(model).__name__} gives no probabilities, so there is no threshold to move. "
            "Wrap it: CalibratedClassifierCV(model)."
        )
    sizes = own.y.value_counts().sort_index().loc[lambda counts: counts > 0]
    labels = sizes.index.tolist()
    if positive is None and len(labels) > 2:
        names = listed(map(repr, labels), "")
        raise InputError(f"Say which class to flag, with positive=. The classes are {names}.")
    place = positive_class(positive, sizes.index)
    # Of two equal classes the later is positive, as 1 is beside 0.
    flagged = labels[int(sizes.iloc[1] <= sizes.iloc[0]) if place is None else place]

    @lru_cache(maxsize=32)
    def own_ranking(folds: int, seed: int) -> Ranking:
        return Ranking.of(evaluate(own.model, own.X, own.y, cv=folds, seed=seed), flagged)

    def own_flagging(threshold: float, folds: int, seed: int) -> Flagging:
        return Flagging.at(threshold, own_ranking(folds, seed))

    controls = {"threshold": _THRESHOLD, "folds": folds_for(len(own)), "seed": SEED}
    return _panel_of_flags(controls, own_flagging, "other row", f"'{shortened(flagged, 16)}' row")


def _panel_of_flags(
    controls: Mapping[str, Control], compute: Callable[..., Flagging], negative: str, positive: str
) -> Panel:
    def draw(run: Flagging, left: Axes, right: Axes) -> None:
        ranked, scores = run.ranking, run.matrix.scores
        prevalence, (fp_rates, recalls) = ranked.is_positive.mean(), np.array(ranked.pooled)[:, 1:]
        found, false_positives = prevalence * recalls, (1 - prevalence) * fp_rates
        precision, recall = scores["Precision"], scores["Recall"]
        names = f"{negative}s", f"{positive}s"
        _draw_roc(left, ranked.pooled, ranked.rounds, (scores["FP rate"], recall), names)
        precisions = found / (found + false_positives)
        _draw_precision_recall(right, recalls, precisions, (recall, precision), prevalence)
        left.set_title(f"Pooled ROC AUC: {ranked.pooled_area:.3f}")
        flagged = run.matrix.tp + run.matrix.fp
        right.set_title(f"Precision is {precision:.0%}" if flagged else "Nothing is flagged")

    def describe(run: Flagging) -> str:
        matrix, scores, ranked = run.matrix, run.matrix.scores, run.ranking
        precision = (
            f"Precision {scores['Precision']:.1%}"
            if matrix.tp + matrix.fp
            else "Precision undefined, as nothing is flagged"
        )
        return (
            f"A threshold of {run.threshold:.2f} flags {counted(matrix.tp, positive)} and "
            f"{counted(matrix.fp, negative)}. {precision}; recall {scores['Recall']:.1%}; "
            f"FP rate {scores['FP rate']:.1%}; accuracy {scores['Accuracy']:.1%}. The ROC AUC is "
            f"{ranked.pooled_area:.3f} pooled, and {shown(ranked.mean_area, '.3f')} as the mean "
            "of the rounds."
        )

    return Panel(controls, compute, draw, describe, columns=2, height=3.9)


def _draw_score_bars(ax: Axes, scores: Mapping[str, float]) -> None:
    """A bar for each score from −1 to 1, and the word "undefined" for NaN."""
    values = np.array(list(scores.values()))
    places = np.arange(len(values))
    lowest = np.floor(2 * min(np.nanmin(values), 0)) / 2
    boxes(ax, 0, places - 0.34, np.nan_to_num(values), 0.68, TEST)
    ax.plot([0, 0], [-0.5, len(values) - 0.5], color=TRUTH, linewidth=0.8)
    for place, value in enumerate(values):
        words = "undefined" if np.isnan(value) else f"{value:z.3f}".replace("-", "−")
        beside(ax, np.fmax(value, 0), place, words, "right", gap=4, weight="bold")
    ax.set(xlim=(lowest, 1.28 - 0.28 * lowest), ylim=(len(values) - 0.5, -0.5))
    ax.set(xticks=np.arange(lowest, 1.1, 0.5), xlabel="Value, as a fraction")
    ax.set_yticks(places, list(scores))


def _draw_scores_by_prevalence(
    ax: Axes, prevalences: np.ndarray, curves: Mapping[str, np.ndarray], chosen: float
) -> None:
    """The axis is in log odds, which leaves room for rare classes."""
    across, here = logit(prevalences), logit(chosen)
    ax.set(xlim=(-5, 5), ylim=(-0.04, 1.06), ylabel="Score")
    ax.plot([here, here], [0, 1], color=FAINT, linewidth=1.2)
    for name, (colour, line, width) in _CURVES.items():
        ax.plot(across, curves[name], line, color=colour, linewidth=width)
        value = np.interp(chosen, prevalences, curves[name])
        ax.plot(here, value, "o", color=colour, markersize=8, zorder=3)
    label_lines(ax, across[-1], [(curves[name][-1], name, _CURVES[name][0]) for name in _CURVES])
    ax.set_xlabel("Prevalence (stretched at both ends)")
    ax.set_xticks(logit(_PREVALENCE_TICKS), [f"{tick:.0%}" for tick in _PREVALENCE_TICKS])
    ax.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])


def _draw_roc(
    ax: Axes,
    pooled: tuple[np.ndarray, np.ndarray],
    rounds: Sequence[tuple[np.ndarray, np.ndarray]],
    now: tuple[float, float],
    names: Sequence[str],
) -> None:
    """Each curve is its FP rates and TP rates. `names` are for the negatives and the positives."""
    fp_rate, tp_rate = now
    if rounds:
        ax.plot(*as_one_line(rounds), color=FAINT, linewidth=0.6)
    ax.plot([0, 1], [0, 1], ":", color=BASELINE)
    ax.plot(*pooled, color=TEST, linewidth=3)
    far_end = 0.2 if tp_rate > 0.55 else 0.72
    beside(ax, far_end, far_end, "at random", "below right", BASELINE, gap=2)
    where = ("below" if tp_rate > 0.25 else "above") + (" right" if fp_rate < 0.55 else " left")
    _this_threshold(ax, now, f"TP rate {tp_rate:.0%}\nFP rate {fp_rate:.0%}", where)
    negatives, positives = map(literal, names)
    share_axes(ax, f"FP rate ({negatives} flagged)", f"TP rate ({positives} flagged)")
    each = {"each round": (FAINT, "-")} if rounds else {}
    key(ax, {"all rounds pooled": (TEST, "-"), **each, "this threshold": (TRUTH, "o")})


def _draw_precision_recall(
    ax: Axes,
    recalls: np.ndarray,
    precisions: np.ndarray,
    now: tuple[float, float],
    prevalence: float,
) -> None:
    """`recalls` rise. Steps join the points, since precision is not linear between them."""
    recall, precision = now
    ax.plot([0, 1], [prevalence, prevalence], ":", color=BASELINE)
    steps = np.r_[0, recalls], np.r_[precisions[0], precisions]
    ax.plot(*steps, color=TEST, linewidth=3, drawstyle="steps-pre")
    far_end, inwards = (0, "right") if recall > 0.33 else (1, "left")
    level = "below" if prevalence > 0.12 else "above"
    beside(ax, far_end, prevalence, "at random", f"{level} {inwards}", BASELINE, gap=2)
    if not np.isnan(precision):
        side, highest = ("right", 0.8) if recall < 0.65 else ("left", 0.25)
        where = f"{'above' if precision < highest else 'below'} {side}"
        _this_threshold(ax, now, f"precision {precision:.0%}\nrecall {recall:.0%}", where)
    share_axes(ax, "Recall (the TP rate)", "Precision")


def _this_threshold(ax: Axes, now: tuple[float, float], words: str, where: str) -> None:
    ax.plot(*now, "o", color=TRUTH, markersize=9, zorder=4)
    beside(ax, *now, words, where, gap=7, backed=True)
