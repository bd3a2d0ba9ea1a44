"""Everything that decides an evaluation: what the user said, and what the checks chose."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.text.wording import listed
from helpers.workbench.checks import Checks, Open
from helpers.workbench.columns import is_whole, require
from helpers.workbench.models import CLASSIFICATION, CLUSTERING, MODELS, default_models
from helpers.workbench.survey import Survey

CROSS_VALIDATION, PERCENTAGE_SPLIT = "cross-validation", "percentage split"
SUPPLIED, TRAINING = "supplied test set", "training set"
TEST_OPTIONS = CROSS_VALIDATION, PERCENTAGE_SPLIT, SUPPLIED, TRAINING
FOLD_COUNTS, TEST_PERCENTS, CLUSTER_COUNTS = range(2, 21), range(1, 100), range(2, 21)


class Choices:
    """The arguments are those of `assess`. While there are `questions`, the rest is provisional."""

    def __init__(
        self,
        survey: Survey,
        *,
        leave_out: str | Iterable[str] = (),
        keep: str | Iterable[str] = (),
        group: Open = ...,
        time: Open = ...,
        drop_copies: bool | None = None,
        metric: str | None = None,
        positive: Any = None,
        models: str | Iterable[str] | None = None,
        test: str = CROSS_VALIDATION,
        folds: int | None = None,
        test_percent: int = 34,
        clusters: int = 3,
        seed: int = 1,
    ) -> None:
        leave_out, keep = _names(leave_out), _names(keep)
        require(survey.table, [*(n for n in (group, time) if n is not ...), *leave_out, *keep])
        self.target, self.task, self.models = survey.target, survey.task, _models(survey, models)
        if test not in TEST_OPTIONS:
            raise InputError(f"There is no test option {test!r}. There are {listed(TEST_OPTIONS)}.")
        self.test, checks, columns = test, Checks(survey), survey.columns

        self.drop_copies = checks.copies(drop_copies)
        self.renumbered = tuple(survey.renumbered)  # the identifiers that duplicates may differ in
        self.group, self.time = group, time = checks.rows(group, time, set(keep))
        self.about_rows = checks.about_rows  # if it is asked, those two are its best answer
        # The subject, if the same ones are met again at later times.
        may_follow = group is None and test != SUPPLIED and self.target
        self.followed = survey.followed(time) if may_follow else None

        features = checks.features(set(leave_out), set(keep), group, time)
        self.left_out = tuple(checks.left_out)  # a sentence for each reason to be no feature
        self.numbers = tuple(name for name in features if name in columns.numbers)
        self.text = tuple(name for name in features if name not in columns.numbers)
        self.worded = tuple(name for name in features if name in columns.worded)
        # Those that give the target away, which the user put back.
        self.leaks = tuple(name for name in features if survey.unexplained(group).get(name) == 0)
        checks.gaps(self.needed)

        checks.task()
        self.target_type, sizes = _target(survey, self.drop_copies)
        if self.task != CLUSTERING:
            positive = next((c for c in sizes if c == positive or c == str(positive)), positive)
            metric, positive = checks.metric(metric, positive, sizes)
        elif metric is not None or positive is not None:
            raise InputError(
                "Clusters are scored by their silhouette, with no metric= or positive=."
            )
        self.classes, self.metric, self.positive = tuple(sizes), metric, positive
        self.findings, self.questions = tuple(checks.findings), tuple(checks.questions)

        if folds is None:  # ten, if there are the groups or times for that
            most = columns.distinct[time] - 1 if time else columns.distinct[group] if group else 10
            folds = max(2, min(10, most))
        self.folds = _whole("folds", folds, FOLD_COUNTS)
        self.test_percent = _whole("test_percent", test_percent, TEST_PERCENTS)
        self.clusters = _whole("clusters", clusters, CLUSTER_COUNTS)
        self.seed = _whole("seed", seed, range(2**32))

    @property
    def features(self) -> tuple[str, ...]:
        """Each kind in the order of their names."""
        return *self.numbers, *self.text

    @property
    def needed(self) -> list[str]:
        """A row that lacks one of these cannot be scored, or cannot be placed in a split."""
        return [name for name in (self.target, self.group, self.time) if name is not None]


def _models(survey: Survey, given: str | Iterable[str] | None) -> tuple[str, ...]:
    offered = MODELS[survey.task]
    chosen = default_models(survey.task) if given is None else _names(given)
    if unknown := [name for name in chosen if name not in offered]:
        raise InputError(f"There is no model {listed(unknown)}. Choose {listed(offered, most=9)}.")
    return tuple(dict.fromkeys(chosen))


def _target(survey: Survey, drop_copies: bool) -> tuple[type, dict[Any, int]]:
    """What the target's values are turned into, and each class's rows, the rarest first."""
    if survey.task != CLASSIFICATION:
        return float, {}
    rows = survey.table[~survey.is_copy] if drop_copies else survey.table
    labels: pd.Series = rows[survey.target].dropna()
    kind = int if survey.target in survey.columns.numbers and is_whole(labels) else str
    sizes = labels.astype(kind).value_counts().sort_index()
    return kind, sizes.sort_values(kind="stable").to_dict()


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _whole(name: str, value: Any, allowed: range) -> int:
    if not isinstance(value, Integral) or int(value) not in allowed:
        raise InputError(
            f"{name} must be a whole number from {allowed[0]} to {allowed[-1]:,}, not {value!r}."
        )
    return int(value)
