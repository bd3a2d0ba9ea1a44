"""What `assess` returns: the scores, the report, the code, and a way to keep them."""

import os
import warnings
from abc import ABC, abstractmethod
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from IPython.display import display
from markupsafe import Markup
from matplotlib.axes import Axes

from helpers.errors import InputError
from helpers.plots.pictures import figure, png_of, show_png
from helpers.text import pages
from helpers.text.reports import Report, Section, as_html
from helpers.text.wording import NO_MATHS, counted, listed
from helpers.workbench import saving
from helpers.workbench.checks import what_it_meets
from helpers.workbench.choices import SUPPLIED, TRAINING
from helpers.workbench.setup import Setup


class Study(Report, ABC):
    """An evaluation of some models on one table.

    scores       for each model: `score`, its 95% interval `low` to `high`, and the `baseline`
    summary      what was done and what follows, in a few sentences
    findings     what was noticed in the table, and what was done about it
    code         a script that gives the same numbers
    best         the name of the model with the best score
    predictions  what `save` writes as CSV; `row` is a position in the table, from 0
    """

    scores: pd.DataFrame
    best: str
    test_option: str
    predictions: pd.DataFrame

    def __init__(self, setup: Setup) -> None:
        self.setup, self.choices, self.findings = setup, setup.choices, list(setup.choices.findings)

    @property
    def summary(self) -> str:
        return " ".join([self._what_was_done(), *self._outcome()])

    @property
    def code(self) -> str:
        return self.setup.script()

    @abstractmethod
    def draw(self, left: Axes, right: Axes) -> None: ...

    @abstractmethod
    def _outcome(self) -> list[str]: ...

    @abstractmethod
    def _results(self) -> list[Section]: ...

    @abstractmethod
    def _details(self, model: str) -> list[Section]: ...

    def final_model(self, name: str | None = None) -> Any:
        """That model, or the best, fitted afresh on all the usable rows. It takes a raw table."""
        if (name := name or self.best) not in self.choices.models:
            raise InputError(f"'{name}' was not evaluated. Choose {listed(self.choices.models)}.")
        return self.setup.final_model(name)

    def save(self, folder: str | os.PathLike[str] = "results", model: str | None = None) -> Path:
        """Write the report, predictions, final model, code and rows into a new folder; return it.

        If `folder` exists, the new one is `folder_2`, or the next name that is free.
        """
        return self.save_fitted(folder, model or self.best, self.final_model(model))

    def save_fitted(self, folder: str | os.PathLike[str], name: str, fitted: Any) -> Path:
        setup, code = self.setup, self.setup.script(saving.ROWS_FILE)
        about = (
            f"{saving.MODEL_FILE} holds '{name}', refitted on all {len(setup.rows):,} rows.",
            f"{saving.ROWS_FILE} holds those rows, for the script. Guard it like the table.",
        )
        first, *rest = self.sections()
        page = pages.render(
            "study",
            heading="An evaluation",
            opening=Markup(as_html([first])),
            picture=self.png,
            description=self.summary,
            body=Markup(self.html(rest, unfolded=True) + as_html([Section("Saved", about)])),
            code=code,
        )
        with saving.new_folder(folder) as made:
            (made / saving.REPORT_FILE).write_text(page, encoding="utf-8")
            (made / saving.CODE_FILE).write_text(code, encoding="utf-8")
            saving.write_csv(self.predictions, made / saving.PREDICTIONS_FILE)
            joblib.dump(fitted, made / saving.MODEL_FILE)
            joblib.dump((setup.rows, setup.test_rows), made / saving.ROWS_FILE)
        return made

    @cached_property
    def png(self) -> bytes:
        drawn, axes = figure(columns=2, height=3.8)
        self.draw(*axes)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # the report's tables show every script
            drawn.canvas.draw()
        return png_of(drawn)

    def show(self) -> None:
        """Display the figure and the report in a notebook."""
        show_png(self.png, self.summary)
        display(self)

    def sections(self) -> list[Section]:
        checks = [Section("Check these", tuple(self.findings))] * bool(self.findings)
        result = Section("Result", (self._what_was_done(), *self._outcome()))
        unused = self.choices.left_out or ("Every column but the target is a feature.",)
        return [result, *checks, Section("Columns that are not features", unused), *self.evidence()]

    def evidence(self) -> list[Section]:
        setup = self.setup
        lines = [
            f"Data: {setup.source.about}",
            *([f"Test set: {setup.test_source.about}"] if setup.test_source else []),
            f"Features: {listed(self.choices.features, most=50)}.",
            f"Test option: {self.test_option}.",
        ]
        return [*self._results(), Section("Run", tuple(lines))]

    def _repr_html_(self) -> str:
        return self.html(self.sections())

    def html(self, sections: list[Section], unfolded: bool = False) -> str:
        """Those sections, then each model's details."""
        details = "".join(
            f'<details{" open" * unfolded} class="{NO_MATHS}" style="margin-top:0.6em">'
            f"<summary><b>{escape(name)} in detail</b></summary>{as_html(self._details(name))}"
            "</details>"
            for name in self.scores.index
        )
        return as_html(sections) + details

    @property
    def _winner(self) -> str:
        return f"{self.best} did best" if len(self.scores) > 1 else self.best

    def _what_was_done(self) -> str:
        c = self.choices
        job = f"find {c.clusters} clusters" if c.target is None else f"predict '{c.target}'"
        tested = {SUPPLIED: "the test set", TRAINING: "those same rows"}.get(
            c.test, "held-out rows"
        )
        return (
            f"The model will meet {what_it_meets(c.group, c.time)}. "
            f"{counted(len(c.models), 'model')} learnt to {job} from "
            f"{counted(len(c.features), 'feature')} of {counted(len(self.setup.rows), 'row')}, and "
            f"{'was' if len(c.models) == 1 else 'were'} tested on {tested}."
        )
