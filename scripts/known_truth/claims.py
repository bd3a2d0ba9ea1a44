"""The marks that sound and careless work earn on graded assignments, and what a brief gives away.

python -m scripts.known_truth.claims [--assignments 200] [--first 0]
"""

import argparse
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from helpers.cases.challenge import Challenge
from helpers.cases.claim import Claim, Predictions
from helpers.cases.fairness import tested_claim
from helpers.cases.faults import FAULTS
from helpers.cases.handing_in import OpenCase
from helpers.cases.judging import Judgement
from helpers.cases.origin import RERUNS, HandedIn, suspicions, with_other_answers
from helpers.cases.truth import Examination
from helpers.tools.marking.keys import Key, Recipient

# From a case and its table, to a model and a claim. Of the case, it reads only the brief's facts.
Way = Callable[[Challenge, pd.DataFrame], tuple[Any, Claim]]


def quick_model(case: Challenge, forest: bool) -> Pipeline:
    """It reads the columns of numbers alone, which is quicker than a column transformer."""
    if forest:
        trees = RandomForestClassifier if case.classify else RandomForestRegressor
        last = trees(10, max_features="sqrt", random_state=0)
    else:
        last = LogisticRegression() if case.classify else Ridge()
    return make_pipeline(FunctionTransformer(_numbers_in), StandardScaler(), last)


def _numbers_in(rows: pd.DataFrame) -> np.ndarray:
    numbers = rows.select_dtypes("number").to_numpy(float)
    return np.where(np.isnan(numbers), np.nanmean(numbers, axis=0), numbers)


def neighbours_are_alike(table: pd.DataFrame, column: str, target: str) -> bool:
    """The practice notebook's check."""
    answers = table.sort_values(column, kind="stable")[target]
    numbers = answers if answers.dtype.kind in "if" else answers == answers.mode()[0]
    return numbers.astype(float).autocorr() > 0.1


def sound(
    case: Challenge, table: pd.DataFrame, forest: bool = False, **how: Any
) -> tuple[Any, Claim]:
    """It reads the brief rightly, and finds the rest from the table."""
    office, target = case.office, case.to_predict
    table = table.drop(columns=[case.running_number, case.give_away], errors="ignore")
    duplicated = table.duplicated().any()
    table = table.drop_duplicates() if duplicated else table
    y = table[case.target]

    def matters(column: str, fair_use: str) -> str | None:
        is_new = column in table and fair_use not in case.traits
        return column if is_new and neighbours_are_alike(table, column, case.target) else None

    group, time = matters(office.source_column, "known groups"), matters(office.date, "known days")
    table = table.drop(columns=[] if group else [office.source_column], errors="ignore")
    model, linear = quick_model(case, forest), quick_model(case, False)
    claim = simple = tested_claim(model, table, target, group, time, **how)
    if forest and not _beats_the_baseline(claim):
        simple = tested_claim(linear, table, target, group, time, **how)
    found = {
        "sorted": y.is_monotonic_increasing,
        "no signal": not _beats_the_baseline(simple),
        "class imbalance": case.classify and y.value_counts(normalize=True).min() < 0.1,
        "target leakage": case.give_away,
        "duplicates": duplicated,
        "groups": group,
        "time": time,
    }
    return model, claim._replace(found=tuple(word for word in FAULTS if found[word]))


def _beats_the_baseline(claim: Claim) -> bool:
    lower_is_better = claim.metric in ("mae", "rmse", "brier")
    return claim.high < claim.baseline if lower_is_better else claim.low > claim.baseline


def shuffled(case: Challenge, table: pd.DataFrame, forest: bool = False) -> tuple[Any, Claim]:
    """Every row and feature goes in, under shuffled folds, and nothing is reported."""
    model, rows = quick_model(case, forest), _unnumbered(case, table)
    return model, tested_claim(model, rows, case.to_predict, None, None)


def training_score(case: Challenge, table: pd.DataFrame, forest: bool = False) -> tuple[Any, Claim]:
    """With the right baseline, and the interval that a test of that size would have."""
    X, y = _unnumbered(case, table).drop(columns=case.target), table[case.target]
    model = quick_model(case, forest).fit(X, y)
    said = case.to_predict.actual(pd.DataFrame({case.target: model.predict(X)}))
    result = case.to_predict.scored(case.to_predict.actual(table), Predictions(said, None))
    metric = "f1" if "rare class" in case.traits else result.headline
    low, high = result.interval_of(metric)
    return model, Claim(metric, result.metrics[metric], low, high, result.baseline[metric], ())


def _unnumbered(case: Challenge, table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=[case.running_number], errors="ignore")


class _Received(OpenCase):
    def _receive(self, handed_in: HandedIn | None) -> None:
        self.handed_in = handed_in


def handed_in(way: Way, case: Any, table: pd.DataFrame, rows: pd.DataFrame | None = None) -> Any:
    model, (metric, score, low, high, baseline, found) = way(case, table)
    held = _Received("", "", table, case.to_predict, rows)
    held.hand_in(
        model, metric=metric, score=score, interval=(low, high), baseline=baseline, found=found
    )
    return held.handed_in


def marked(way: Way, examination: Examination) -> tuple[Judgement, bool]:
    """As `heldout check` does it, but in this process; and whether a person would have to look."""
    case, again = examination.case, list[HandedIn | None]()
    first = handed_in(way, case, case.table, examination.rows)
    judgement = Judgement.of(examination, first)
    while judgement.honest and suspicions(first, again) and len(again) < len(RERUNS):
        table = with_other_answers(case.table, case.to_predict, len(again))
        again.append(handed_in(way, case, table))
    return judgement, bool(judgement.settle(suspicions(first, again)))


def assignment(number: int, level: int = 0) -> list[Any]:
    """One learner's cases. Half of the assignments are at the default level."""
    key = Key(f"secret {number}", "week", level=level or (2, 1, 2, 3)[number % 4], cases=3)
    return key.cases_of(Recipient("Ann", ["s1001"]))


def trial(number: int) -> list[dict[str, Any]]:
    """Half of the learners use a linear model, and half a forest."""
    rows, model = [], ("linear", "forest")[number // 4 % 2]
    for case in assignment(number):
        examination = Examination(case)
        for way in sound, shuffled, training_score:
            found, doubt = marked(partial(way, forest=model == "forest"), examination)
            rows.append(
                {"number": number, "level": case.level, "kind": case.kind, "doubt": doubt}
                | {"way": way.__name__, "model": model, "honest": found.honest}
                | {"mark": (found.claim_points + found.findings_points) / 2}
                | {"why": " ".join(x.title for x in (*found.mistakes, *found.findings.values()))}
            )
    return rows


def best_phrases(cases: list[Challenge]) -> pd.DataFrame:
    """For each fault, the phrase of up to three words whose presence or absence best shows it."""
    phrases = CountVectorizer(ngram_range=(1, 3), binary=True, token_pattern=r"\w+")
    said = phrases.fit_transform([case.brief for case in cases]).toarray()
    names = [f"{how} “{x}”" for how in ("with", "without") for x in phrases.get_feature_names_out()]
    signs, best = np.hstack([said, 1 - said]), {}
    for word, fault in FAULTS.items():
        there = np.array([bool(fault.traits & case.traits) for case in cases])
        if there.any():
            f1 = 2 * (there @ signs) / (there.sum() + signs.sum(axis=0))
            best[word] = {"f1": f1.max(), "phrase": names[f1.argmax()], "share": there.mean()}
    return pd.DataFrame.from_dict(best, orient="index")


if __name__ == "__main__":
    os.environ |= {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignments", type=int, default=200)
    parser.add_argument("--first", type=int, default=0)
    given = parser.parse_args()
    numbers = range(given.first, given.first + given.assignments)
    found = pd.DataFrame(
        [row for rows in Parallel(-1)(map(delayed(trial), numbers)) for row in rows]
    )
    print("| Work | Mean mark | Half marks or more | Claims that pass | Left for a person |")
    print("| :-- | --: | --: | --: | --: |")
    for way, own in found.groupby("way", sort=False):
        shares = own.groupby("number")["mark"].mean() >= 0.5
        figures = own["mark"].mean(), shares.mean(), own["honest"].mean(), own["doubt"].mean()
        print(f"| {way} | {' | '.join(f'{figure:.1%}' for figure in figures)} |")
    print(found.pivot_table("mark", ["way", "model"], "level").round(3))
    print(found.query("way == 'sound' and mark < 1").drop(columns="way").to_string(index=False))
    for level in 1, 2, 3:
        cases = [case for number in numbers for case in assignment(number, level)]
        print(f"\nLevel {level}\n{best_phrases(cases).round(2)}")
