"""Trying sound work on an instructor's table, to see whether it would be marked fairly."""

from typing import Any

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler

from helpers.cases.claim import Claim, Target, ask
from helpers.cases.judging import Judgement
from helpers.cases.origin import HandedIn
from helpers.cases.samples import DividedTable, Sample
from helpers.cases.truth import Examination
from helpers.errors import InputError
from helpers.evaluation import evaluate

_TRIALS, _TRIALS_TO_PASS = 20, 18


def ensure_fair(source: DividedTable) -> None:
    """Long tails, a few huge groups or a change over time can defeat any interval."""
    passed, target = 0, source.target
    for trial in range(_TRIALS):
        examination = Examination(sample := Sample(source, trial))
        model = plain_model(target, forest=bool(trial % 2))
        claim = tested_claim(model, sample.table, target, sample.group, sample.time)
        said = ask(model, examination.rows, target, claim.metric, target.actual(sample.table))
        passed += Judgement.of(examination, HandedIn(claim, said)).honest
    if passed < _TRIALS_TO_PASS:
        raise InputError(
            f"This table would not be fair to mark: sound work passed in only {passed} of "
            f"{_TRIALS} trials. The rows that are kept back differ too much from the samples, "
            "as with a trend in time, a long tail, or a few very large groups."
        )


def plain_model(target: Target, forest: bool) -> Pipeline:
    text = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1
    )
    columns = make_column_transformer(
        (SimpleImputer(keep_empty_features=True), make_column_selector(dtype_include="number")),
        (text, make_column_selector(dtype_exclude=["number", "datetime"])),
    )
    if not forest:
        linear = LogisticRegression() if target.classes else Ridge()
        return make_pipeline(columns, StandardScaler(), linear)
    trees = RandomForestClassifier if target.classes else RandomForestRegressor
    return make_pipeline(columns, trees(10, max_features="sqrt", random_state=0))


def tested_claim(
    model: Any, table: pd.DataFrame, target: Target, group: str | None, time: str | None, **how: Any
) -> Claim:
    """What cross-validation says of the model, which is then fitted on all of the rows."""
    X, y = table.drop(columns=[target.name, *filter(None, [group, time])]), table[target.name]
    positive = None if target.positive is None else target.classes[target.positive]
    usual = "average_precision" if 0 < (y == positive).mean() < 0.15 else target.metrics[0]
    metric = how.pop("metric", usual)
    how = {"cv": 5, "groups": table.get(group), "time": table.get(time), **how}
    result = evaluate(model, X, y, positive=positive, **how)
    model.fit(X, y)
    low, high = result.interval_of(metric)
    return Claim(metric, result.metrics[metric], low, high, result.baseline[metric], ())
