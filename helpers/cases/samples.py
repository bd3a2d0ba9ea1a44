"""Cases from an instructor's own table. Half of it is sampled, and the rest is the truth."""

from math import ceil

import numpy as np
import pandas as pd

from helpers.cases.challenge import NEW_TABLES
from helpers.cases.claim import Target
from helpers.errors import InputError
from helpers.text.wording import listed

# What one learner's sample holds.
_FEWEST_ROWS, _USUAL_ROWS, _MOST_ROWS = 200, 1_500, 5_000
_FEWEST_OF_A_CLASS, _FEWEST_GROUPS, _FEWEST_TIMES = 15, 25, 30
_MOST_NEW_ROWS = 20_000


class DividedTable:
    """The truth is the later half if there is a `time`, and half of the groups if a `group`."""

    def __init__(
        self, table: pd.DataFrame, target: str, group: str | None, time: str | None, seed: int
    ) -> None:
        named = [name for name in (target, group, time) if name is not None]
        if unknown := [name for name in named if name not in table]:
            raise InputError(f"The table has no column {listed(unknown)}. It has {listed(table)}.")
        if len(set(named)) < len(named) or table.shape[1] == len(named):
            raise InputError("The target, groups, time and features must be different columns.")
        if time and table[time].dtype.kind not in "Mif":
            raise InputError(f"'{time}' is text. Write it as numbers, or as dates like 2026-01-31.")
        self.group, self.time, random = group, time, np.random.default_rng(seed)
        self.table = table = table.dropna(subset=named).reset_index(drop=True)
        counts = table[target].value_counts().sort_index()
        if len(counts) < 2 or table[target].dtype.kind == "M":
            raise InputError(f"'{target}' must hold two or more classes, or numbers that vary.")
        if endless := [n for n, x in table.select_dtypes("number").items() if np.isinf(x).any()]:
            raise InputError(f"Replace the infinite values in {listed(endless)}.")
        has_classes = len(counts) == 2 or counts.index.dtype.kind == "O"
        classes = counts.index.tolist() if has_classes else []
        self.target = Target(target, classes, int(counts.argmin()) if len(classes) == 2 else None)
        self.rarest = counts.min() / len(table) if classes else 1
        self.most_rows = int(np.clip(2 * _FEWEST_OF_A_CLASS / self.rarest, _USUAL_ROWS, _MOST_ROWS))
        self._ensure_large_enough(counts.idxmin())
        self.units = pd.factorize(table[group])[0] if group else np.arange(len(table))
        at_random = random.permutation(self.units.max() + 1)[self.units] % 2
        halves = [at_random] if group or not time else []
        if time:
            halves.append(table[time].rank(pct=True).to_numpy() > 0.5)
        self.shared = np.flatnonzero(~np.any(halves, axis=0))
        hidden = np.flatnonzero(np.all(halves, axis=0))
        self.hidden = np.sort(random.permutation(hidden)[:_MOST_NEW_ROWS])

    def _ensure_large_enough(self, rarest: object) -> None:
        table, parts = self.table, 8 if self.group and self.time else 4
        if self.rarest * _MOST_ROWS < _FEWEST_OF_A_CLASS or self.rarest * len(table) < 2:
            raise InputError(f"The class {rarest!r} is too rare. Join it to another, or drop it.")
        rows = parts * max(_FEWEST_ROWS, ceil(_FEWEST_OF_A_CLASS / self.rarest))
        needs = [(rows, len(table), "complete rows")]
        for name, fewest in (self.group, 4 * _FEWEST_GROUPS), (self.time, 2 * _FEWEST_TIMES):
            if name:
                needs.append((fewest, table[name].nunique(), f"different values of '{name}'"))
        for needed, there, what in needs:
            if there < needed:
                raise InputError(
                    f"The table is too small: it needs {needed:,} {what}, and has {there:,}. Half "
                    "is kept back as the truth, and each learner needs enough of the rest."
                )

    def some_of(self, rows: np.ndarray, random: np.random.Generator, size: int = 0) -> np.ndarray:
        """Positions among `rows`: whole groups, up to half of them or to about that size."""
        units = random.permutation(np.unique(self.units[rows]))
        reached = np.bincount(self.units[rows])[units].cumsum().searchsorted(size or self.most_rows)
        count = max(reached + 1, 2 * _FEWEST_GROUPS * (not size))
        chosen = np.isin(self.units[rows], units[: count if size else min(count, len(units) // 2)])
        return np.sort(random.permutation(np.flatnonzero(chosen))[: self.most_rows])


class Sample:
    """One learner's part of a `DividedTable`. What is wrong with it is not known."""

    give_away: str | None = None
    running_number: str | None = None

    def __init__(self, source: DividedTable, number: int) -> None:
        self._source, self._number, self.to_predict = source, number, source.target
        self.group, self.time, self.dated = source.group, source.time, bool(source.time)
        rare = source.rarest < 0.1 and source.target.positive is not None
        self.traits = frozenset(["real", *["rare class"] * int(rare)])
        rows = source.shared[source.some_of(source.shared, np.random.default_rng([number, 0]))]
        self.table = source.table.iloc[rows].reset_index(drop=True)

    @property
    def brief(self) -> str:
        name, classes, positive = self.to_predict
        sentences = [f"These rows are a sample from a larger table. Predict '{name}' for new rows."]
        if positive is not None:
            sentences.append(f"The positive class, which is to be found, is {classes[positive]!r}.")
        if self.group:
            sentences.append(f"The new rows will have new values of '{self.group}'.")
        if self.time:
            sentences.append(f"They will come later in '{self.time}'.")
        return " ".join(sentences)

    def new_rows(self) -> tuple[pd.DataFrame, list[np.ndarray]]:
        source, random = self._source, np.random.default_rng([self._number, 1])
        tables = [source.some_of(source.hidden, random, len(self.table)) for _ in range(NEW_TABLES)]
        return source.table.iloc[source.hidden], tables
