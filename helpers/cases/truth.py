"""How a model really does: its scores on new tables from the case's own source."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.cases.challenge import Challenge
from helpers.cases.claim import Predictions
from helpers.cases.samples import Sample
from helpers.evaluation import Evaluation

_TRIED_ROWS = 200
KnownCase = Challenge | Sample  # a case and its truth: simulated, or from an instructor's table


class Truth(NamedTuple):
    score: float  # on all the new rows together
    baseline: float
    margin: float  # of the score itself, where new rows are too few to ignore it
    tables: np.ndarray  # the score on each new table
    reference_width: float  # of a 95% interval from as many test rows as the table has
    baseline_width: float  # the same, for the baseline's score
    on_own_rows: float  # the score on the table that the learner had
    constant: bool  # every new row gets the same answer
    uses: Collection[str]  # those of the unfit columns that change its predictions


class Examination:
    """`rows` are put to the model: the learner's own table, and then new rows.

    Last come some of the table's rows again, with new values in a column that is unfit for use.
    """

    def __init__(self, case: KnownCase) -> None:
        self.case, self.target = case, case.to_predict
        table, (new, tables) = case.table, case.new_rows()
        self._unfit = list(filter(None, [case.running_number, case.give_away]))
        self._tried = np.linspace(0, len(table) - 1, _TRIED_ROWS).astype(int)
        changed = [
            table.iloc[self._tried].assign(**{name: new[name].to_numpy()[:_TRIED_ROWS]})
            for name in self._unfit
        ]
        self._rows = pd.concat([table, new, *changed], ignore_index=True)
        self._own, self._new = np.split(np.arange(len(table) + len(new)), [len(table)])
        self._tables = [self._new[rows] for rows in tables]
        self.rows = self._rows.drop(columns=self.target.name)
        self._actual = self.target.actual(self._rows)

    def truth(self, predictions: Predictions, metric: str) -> Truth:
        is_real = "real" in self.case.traits
        whole = self._scored(predictions, self._new, units=is_real)
        each = [self._scored(predictions, rows, units=True) for rows in self._tables]
        blind = [self._scored(self._blind(), rows, units=True) for rows in self._tables[:4]]
        telling = predictions.telling
        changed = telling[self._new[-1] + 1 :].reshape(-1, _TRIED_ROWS)
        moved = [not np.allclose(again, telling[self._tried]) for again in changed]
        return Truth(
            score=whole.metrics[metric],
            baseline=whole.baseline[metric],
            margin=np.nan_to_num(_usual_width([whole], metric)) / 2 if is_real else 0,
            tables=np.array([result.metrics[metric] for result in each]),
            reference_width=_usual_width(each, metric),
            baseline_width=_usual_width(blind, metric),
            on_own_rows=self._scored(predictions, self._own).metrics[metric],
            constant=not np.ptp(telling[self._new]),
            uses=[name for name, used in zip(self._unfit, moved, strict=True) if used],
        )

    def _blind(self) -> Predictions:
        actual, count, positive = self._actual[self._new], len(self._actual), self.target.positive
        if not self.target.classes:
            return Predictions(np.full(count, np.median(actual)), None)
        chances = None if positive is None else np.full(count, np.mean(actual == positive))
        return Predictions(np.full(count, np.bincount(actual).argmax()), chances)

    def _scored(self, said: Predictions, rows: np.ndarray, units: bool = False) -> Evaluation:
        columns = {"groups": self.case.group, "time": self.case.time} if units else {}
        given = {unit: self._rows[name].iloc[rows] for unit, name in columns.items() if name}
        return self.target.scored(self._actual[rows], said.at(rows), **given)


def _usual_width(results: list[Evaluation], metric: str) -> float:
    """NaN if no table has an interval."""
    widths = pd.Series([np.ptp(result.interval_of(metric)) for result in results])
    return float(widths.dropna().median())
