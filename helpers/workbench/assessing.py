"""assess: survey the table, settle the choices, and run the study."""

from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.workbench import refusals
from helpers.workbench.checks import QuestionToUser
from helpers.workbench.choices import SUPPLIED, TRAINING, Choices
from helpers.workbench.clusters import ClusterStudy
from helpers.workbench.columns import require
from helpers.workbench.models import CLUSTERING
from helpers.workbench.predicting import PredictionStudy
from helpers.workbench.setup import Setup
from helpers.workbench.source import Source
from helpers.workbench.study import Study
from helpers.workbench.survey import Survey


class Unsettled(InputError):
    """The data cannot settle a choice that would change the result."""

    def __init__(self, *questions: QuestionToUser) -> None:
        super().__init__(*questions)
        self.questions = questions

    def __str__(self) -> str:
        return "\n".join(map(str, self.questions))


def assess(
    data: Any, target: str | None, *, task: str | None = None, test_set: Any = None, **options: Any
) -> Study:
    """Evaluate models on a DataFrame, a path or a Source. With no `target`, cluster the rows.

    What is not given follows from the columns' names and values. Where they do not agree, an
    InputError asks for it.

    task          "classification" or "regression"
    leave_out     columns to leave out, besides identifiers and target leakage
    keep          columns to use although they look like one of those
    group         the column of the subjects, if the model will meet new ones; or None
    time          the column of the times, if it will meet later ones; or None
    drop_copies   whether to drop duplicate rows
    metric        a name from `Evaluation.metrics`; `positive` is the class that it is about
    models        names, such as ["Decision tree", "Random forest"]
    test          "cross-validation", "percentage split", "supplied test set" or "training set"
    test_set      the supplied test set, given like `data`; it sets `test`
    folds=10, test_percent=34, clusters=3, seed=1
    """
    source = Source.of(data)
    if test_set is not None and options.setdefault("test", SUPPLIED) != SUPPLIED:
        raise InputError(f"A test_set is not used by '{options['test']}'. Give one or the other.")
    survey = Survey(source.table, target, task)
    test_source = None if test_set is None else Source.of(test_set)
    choices = Choices(survey, **options)
    choices.questions = *filter(None, [choices.about_rows]), *choices.questions
    return study_of(set_up(source, test_source, survey, choices))


def set_up(source: Source, test_source: Source | None, survey: Survey, choices: Choices) -> Setup:
    followed = filter(None, [choices.followed])
    used = list(dict.fromkeys([*choices.needed, *followed, *choices.features]))

    def usable(table: pd.DataFrame) -> pd.DataFrame:
        return table[used].dropna(subset=choices.needed)

    rows = usable(survey.table[~survey.is_copy] if choices.drop_copies else survey.table)
    refusals.refuse_bad_choices(survey, choices, rows)
    if choices.questions:
        raise Unsettled(*choices.questions)
    test_rows = rows if choices.test == TRAINING else None
    if choices.test != SUPPLIED:
        test_source = None
    elif test_source is None:
        raise InputError("This test option needs a test set. Choose one.")
    else:
        require(test_source.table, [*used], "test set")
        test_rows = usable(test_source.table)
        refusals.refuse_bad_test_set(survey, choices, rows, test_rows)
    return Setup(choices, rows, test_rows, source, test_source)


def study_of(setup: Setup) -> Study:
    return ClusterStudy(setup) if setup.choices.task == CLUSTERING else PredictionStudy(setup)
