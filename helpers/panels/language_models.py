"""The panels of lesson 18. They resample real replies, and run no language model."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy import stats

from helpers.panels.controls import SEED, Choice, Control, Slider
from helpers.panels.panel import Panel
from helpers.panels.saved_replies import is_right, load_saved, marks
from helpers.plots import BASELINE, CLASSES, TEST, TRUTH, VALIDATION, boxes, key
from helpers.plots.comparing import sorted_intervals
from helpers.plots.labels import TEST_INK, beside
from helpers.plots.marks import FAINT
from helpers.text.wording import counted

_PER_PASSAGE = 4
_SPLITS = 2000
_BENCHMARKS = 100
_SAMPLES = 1000
_JUDGED = 2000


class PromptChoice(NamedTuple):
    """Accuracies, with a row for each split and a column for each prompt that it tries."""

    validation: np.ndarray
    test: np.ndarray

    @property
    def winners(self) -> np.ndarray:
        """A row of the winners' validation scores, and a row of their test scores."""
        return np.array(self)[:, np.arange(len(self.test)), self.validation.argmax(axis=1)]


def prompt_choice(prompts: int, questions: int, seed: int) -> PromptChoice:
    """Each split draws its prompts and its validation passages. The rest are the test set."""
    by_passage = marks()["flan-small"].groupby("passage").mean().to_numpy()
    random = np.random.default_rng(seed)
    passages, tried = (random.random((_SPLITS, n)).argsort(axis=1) for n in by_passage.shape)
    scores = by_passage[passages[:, :, None], tried[:, None, :prompts]]
    validation, test = np.split(scores, [questions // _PER_PASSAGE], axis=1)
    return PromptChoice(validation.mean(axis=1), test.mean(axis=1))


def prompts_panel() -> Panel:
    def draw(run: PromptChoice, one: Axes, many: Axes) -> None:
        one.plot([0, 1], [run.validation[0], run.test[0]], "o-", color=FAINT, linewidth=1.5)
        for ax, (chosen, tested) in (one, run.winners[:, 0]), (many, run.winners.mean(axis=1)):
            ax.plot([0, 1], [chosen, tested], color=TRUTH)
            ax.scatter([0, 1], [chosen, tested], 90, [VALIDATION, TEST], zorder=3)
            beside(ax, 0, chosen, f"{chosen:.0%}", "left", VALIDATION, gap=9, weight="bold")
            beside(ax, 1, tested, f"{tested:.0%}", "right", TEST_INK, gap=9, weight="bold")
            ax.set(xlim=(-0.4, 1.4), ylim=(-0.04, 1.04))
            ax.set_xticks([0, 1], ["Validation", "Test"])
            ax.yaxis.set_major_formatter(PercentFormatter(1))
        one.set(ylabel="Accuracy", title="One split")
        many.set_title(f"Mean optimistic bias: {_bias(run):z.0f} points")
        key(one, {"the chosen prompt": (TRUTH, "-"), "the other prompts": (FAINT, "-")})

    def describe(run: PromptChoice) -> str:
        (chosen, tested), (mean_chosen, mean_tested) = run.winners[:, 0], run.winners.mean(axis=1)
        return (
            f"With {counted(run.test.shape[1], 'prompt')} to choose from, this split's winner "
            f"scores {chosen:.0%} on the validation questions and {tested:.0%} on the test "
            f"questions. Over {_SPLITS:,} splits, the means are {mean_chosen:.0%} and "
            f"{mean_tested:.0%}."
        )

    controls = {
        "prompts": Slider("Prompts tried", (1, 2, 4, 8), 8),
        "questions": Slider("Validation questions", (12, 20, 40, 120), 20),
        "seed": SEED,
    }
    return Panel(controls, prompt_choice, draw, describe, columns=2)


def _bias(run: PromptChoice) -> float:
    chosen, tested = run.winners.mean(axis=1)
    return 100 * (chosen - tested)


class LeadIntervals(NamedTuple):
    true_gap: float
    intervals: np.ndarray
    spread: float  # the true standard error of a benchmark's gap

    @property
    def contain(self) -> np.ndarray:
        return (self.intervals[:, 0] <= self.true_gap) & (self.true_gap <= self.intervals[:, 1])

    @property
    def above_zero(self) -> np.ndarray:
        return self.intervals[:, 0] > 0


def benchmarks(questions: int, rival: str, seed: int) -> LeadIntervals:
    """A t interval for flan-base minus its rival, on benchmarks drawn from the real passages."""
    right = marks().xs("labels", axis=1, level="prompt").astype(int)
    real = (right["flan-base"] - right[rival]).groupby("passage").mean().to_numpy()
    passages = questions // _PER_PASSAGE
    drawn = real[np.random.default_rng(seed).integers(len(real), size=(_BENCHMARKS, passages))]
    margins = stats.t.ppf(0.975, passages - 1) * stats.sem(drawn, axis=1)
    intervals = drawn.mean(axis=1)[:, None] + np.c_[-margins, margins]
    return LeadIntervals(real.mean(), intervals, real.std() / np.sqrt(passages))


def questions_panel() -> Panel:
    def draw(run: LeadIntervals, ax: Axes) -> None:
        colours = np.where(run.above_zero, CLASSES[2], TEST)
        sorted_intervals(ax, run.intervals, colours, run.true_gap, 100 * 5.5 * run.spread)
        ax.set(xlabel="Benchmarks, sorted by their gap", ylabel="Lead of flan-base (points)")
        ax.set_title(f"{run.above_zero.sum()} of {_BENCHMARKS} benchmarks show flan-base's lead")
        lines = {"true gap": (TRUTH, "--"), "no gap": (TRUTH, "-")}
        key(ax, {"shows the lead": (CLASSES[2], "box"), "does not": (TEST, "box"), **lines})

    def describe(run: LeadIntervals) -> str:
        return (
            f"The true gap is {100 * run.true_gap:.1f} points. Of {_BENCHMARKS} intervals, "
            f"{run.contain.sum()} contain it, and {run.above_zero.sum()} lie wholly above zero. "
            f"The mean margin of error is {50 * np.diff(run.intervals).mean():.1f} points."
        )

    controls: dict[str, Control] = {
        "questions": Slider("Questions", (120, 240, 500, 1000, 2000, 4000), 240, "{:,}"),
        "rival": Choice("Rival", ("smol", "flan-small"), "smol"),
        "seed": SEED,
    }
    return Panel(controls, benchmarks, draw, describe)


# For a simulated judge: the shares of right replies, and of wrong ones, that it accepts.
_JUDGES = {"real": None, "simulated": (0.99, 0.09)}


@cache
def _real_grades() -> tuple[np.ndarray, np.ndarray]:
    grades = load_saved("grades").query("model == 'smol'")
    return is_right(grades).to_numpy(), (grades["verdict"] == "yes").to_numpy()


class JudgedAccuracy(NamedTuple):
    truth: float
    agreement: float
    scores: dict[str, np.ndarray]


def judged_estimates(checked: int, judge: str, seed: int) -> JudgedAccuracy:
    """Three estimates of smol's accuracy, on each of many benchmarks drawn from its replies."""
    right, accepted = _real_grades()
    truth = right.mean()
    if_right, if_wrong = _JUDGES[judge] or (accepted[right].mean(), accepted[~right].mean())
    # Right and accepted, right and refused, wrong and accepted, wrong and refused.
    shares = np.repeat([truth, 1 - truth], 2) * [if_right, 1 - if_right, if_wrong, 1 - if_wrong]
    random = np.random.default_rng(seed)
    sample, rest = (random.multinomial(n, shares, _SAMPLES).T for n in (checked, _JUDGED - checked))
    by_judge = (sample + rest)[[0, 2]].sum(axis=0) / _JUDGED
    scores = {
        "The judge alone": by_judge,
        "The checked replies alone": (sample[0] + sample[1]) / checked,
        "The judge, corrected": by_judge - (sample[2] - sample[1]) / checked,
    }
    return JudgedAccuracy(truth, shares[0] + shares[3], scores)


def typical_errors(run: JudgedAccuracy) -> list[float]:
    """Each estimate's root mean squared error, in points."""
    return [100 * np.sqrt(np.mean((scores - run.truth) ** 2)) for scores in run.scores.values()]


def judge_panel() -> Panel:
    def draw(run: JudgedAccuracy, ax: Axes) -> None:
        errors, colours = typical_errors(run), (CLASSES[0], BASELINE, TEST)
        bias = 100 * (run.scores["The judge alone"].mean() - run.truth)
        for row, (name, scores) in enumerate(run.scores.items()):
            low, high = np.percentile(scores, [2.5, 97.5])
            boxes(ax, low, row - 0.1, high - low, 0.2, colours[row])
            ax.plot(scores[0], row, "o", color=TRUTH, markeredgecolor="white", markersize=9)
            words = f"{name}: RMSE {errors[row]:.1f} points"
            beside(ax, 0.21, row - 0.2, words, "right", gap=0, va="baseline", backed=True)
        ax.plot([run.truth] * 2, [-0.55, 2.4], "--", color=TRUTH, linewidth=1.2)
        ax.text(run.truth, -0.6, f"true accuracy, {run.truth:.0%}", ha="center")
        ax.set(xlim=(0.2, 1), ylim=(2.4, -0.85), yticks=[], xlabel="Estimate of smol's accuracy")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.spines["left"].set_visible(False)
        ax.set_title(f"This judge is {bias:.0f} points too high, and the correction removes that")
        key(ax, {"one benchmark": (TRUTH, "o"), "the middle 95% of benchmarks": (BASELINE, "box")})

    def describe(run: JudgedAccuracy) -> str:
        judged, checked, corrected = typical_errors(run)
        return (
            f"This judge agrees with the key on {run.agreement:.0%} of replies. The RMSE is "
            f"{judged:.1f} points for the judge alone, {checked:.1f} for the checked replies "
            f"alone, and {corrected:.1f} for the corrected score."
        )

    controls: dict[str, Control] = {
        "checked": Slider("Checked replies", (25, 50, 100, 200, 400), 50),
        "judge": Choice("Judge", tuple(_JUDGES), "real"),
        "seed": SEED,
    }
    return Panel(controls, judged_estimates, draw, describe)
