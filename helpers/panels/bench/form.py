"""The workbench's controls. They show what `choose` makes of all that the user has said."""

from collections.abc import Callable
from functools import partial
from itertools import starmap
from typing import Any

import ipywidgets as widgets

from helpers.errors import InputError
from helpers.evaluation.metrics import applicable
from helpers.panels.bench.lists import LeftOut, Ticks
from helpers.panels.bench.meeting import Meeting
from helpers.panels.bench.parts import Menu, alert, show_if, step, text
from helpers.panels.bench.picker import OWN_FILE, Picker
from helpers.panels.controls import labelled, row
from helpers.tables import TARGETS
from helpers.workbench import Source
from helpers.workbench.assessing import set_up
from helpers.workbench.checks import MEET
from helpers.workbench.choices import (
    CLUSTER_COUNTS,
    CROSS_VALIDATION,
    FOLD_COUNTS,
    PERCENTAGE_SPLIT,
    SUPPLIED,
    TEST_OPTIONS,
    Choices,
)
from helpers.workbench.models import CLASSIFICATION, CLUSTERING, MODELS, REGRESSION
from helpers.workbench.setup import Setup
from helpers.workbench.survey import Survey

_MENUS = {
    "target": "Target",
    "task": "treated as",
    "group": "Group column",
    "time": "Time column",
    "metric": "Metric",
    "positive": "Positive class",
    "test": "Test option",
}
_SLIDERS = {
    "clusters": ("Clusters", CLUSTER_COUNTS),
    "folds": ("Folds", FOLD_COUNTS),
    "test_percent": ("Tested, %", range(5, 51)),
    "seed": ("Seed", range(1, 21)),
}
_OF_THE_TASK = "task", "metric", "positive", "models"
_OF_THE_TABLE = *_OF_THE_TASK, "target", "group", "time", "leave_out", "keep", "drop_copies"


class Form:
    """`said` holds the arguments of `assess` that the user has set."""

    def __init__(self, given: Source | None, changed: Callable[[], None]) -> None:
        self.said: dict[str, Any] = {}
        self.choices: Choices | None = None
        self.data, self.test_set = Picker("Table", given), Picker("Test set")
        self.test_set.menu.value = OWN_FILE
        self.menus = {name: Menu(label) for name, label in _MENUS.items()}
        self.lists, self.models = LeftOut(), Ticks()
        self.inputs: dict[str, Any] = {
            name: widgets.IntSlider(min=span[0], max=span[-1], **labelled(label, "21em"))
            for name, (label, span) in _SLIDERS.items()
        }
        copies = widgets.Checkbox(indent=False, **labelled("Drop duplicate rows"))
        self.inputs |= {"drop_copies": copies, "models": self.models}
        self.findings, self.left_out, self.questions = (
            widgets.HTML(),
            widgets.HTML(),
            widgets.VBox(),
        )
        self.meeting = Meeting(self.menus, self._on_answer)
        self.settings = widgets.VBox(self._settings())  # all that needs a table
        self._changed, self._showing = changed, False
        self._source: Source | None = None
        self._survey: Survey | None = None
        self._asked, self._trouble = (None, None), ""
        for name, widget in (self.menus | self.inputs | {"leave_out": self.lists}).items():
            widget.observe(partial(self._on_control, name), "value")
        self.data.observe(lambda _: self.say(), "value")
        self.test_set.observe(lambda _: changed(), "value")

    def parts(self) -> list[widgets.DOMWidget]:
        return [step("1 · Which data?"), self.data, self.settings]

    def _settings(self) -> list[widgets.DOMWidget]:
        def line(*names: str) -> widgets.Box:
            return row(*((self.menus | self.inputs)[name] for name in names))

        return [
            *(step("2 · Predict what, from what?"), line("target", "task", "drop_copies")),
            *(self.lists, self.left_out, self.findings),
            *(step("3 · Which models?"), self.models, line("clusters", "metric", "positive")),
            *(step(f"4 · {MEET}"), self.meeting),
            *(line("test", "folds", "test_percent", "seed"), self.test_set),
        ]

    def say(self, wanted: tuple[str, ...] = (), **said: Any) -> None:
        """Take these arguments of `assess`, and bring every control into line.

        `wanted` are the roles that the user has just asked for, which may still lack a column.
        """
        wanted = wanted or tuple(role for role in self.meeting.lacking if role not in said)
        if self.data.value is not self._source:
            wanted = ()
        self._follow_table()
        if "target" in said or "task" in said:
            self._forget(_OF_THE_TASK)
        if (target := said.get("target")) is not None:
            self._forget([role for role in ("group", "time") if self.said.get(role) == target])
        self.said |= said
        self.choices, self._trouble = None, "There is no table yet. Choose one in step 1."
        self._showing = True
        try:
            if self._source is not None:
                self._choose(self._source)
        except InputError as error:
            self._trouble = str(error)
        finally:
            self._show_findings()
            self.meeting.show(self.choices, wanted)
            show_if(self._source is not None, self.settings)
            self._showing = False
        self._changed()

    def check(self) -> tuple[Source, Survey, Choices]:
        """Raises InputError while the form is not complete."""
        if self.choices is None or self._source is None or self._survey is None:
            raise InputError(self._trouble)
        if self.meeting.lacking:
            raise InputError(f"Choose the {self.meeting.lacking[0]} column in step 4.")
        return self._source, self._survey, self.choices

    def setup(self) -> Setup:
        source, survey, choices = self.check()
        return set_up(source, self.test_set.value, survey, choices)

    def _follow_table(self) -> None:
        new, old = self.data.value, self._survey
        if new is self._source:
            return
        self._source = new
        # The same table, read again, keeps what the user chose for it.
        if new is not None and (old is None or set(new.table) != set(old.table)):
            self._forget(_OF_THE_TABLE)

    def _forget(self, names: Any) -> None:
        self.said = {name: value for name, value in self.said.items() if name not in names}

    def _choose(self, source: Source) -> None:
        options = dict(self.said)
        target, task = options.pop("target", _likely_target(source)), options.pop("task", None)
        old = self._survey
        if old is None or old.table is not source.table or self._asked != (target, task):
            self._survey, self._asked = Survey(source.table, target, task), (target, task)
        assert self._survey is not None
        self.choices = choices = Choices(self._survey, **options)
        columns = {name: name for name in source.table}
        classify, tasks = choices.task == CLASSIFICATION, {"classes": CLASSIFICATION}
        metrics = applicable(classify, choices.positive is not None).values()
        offers: dict[str, dict[str, Any]] = {
            "target": _with_none("none: find clusters", columns),
            "task": tasks | {"a number": REGRESSION},
            "group": _with_none("none", columns),
            "time": _with_none("none", columns),
            "metric": {metric.label: metric.name for metric in metrics},
            "positive": {str(label): label for label in choices.classes[:200]},
            "test": {option: option for option in TEST_OPTIONS},
        }
        if len(choices.classes) != 2:
            offers["positive"] = _with_none("none", offers["positive"])
        for name, menu in self.menus.items():
            menu.offer(offers[name], getattr(choices, name))
        self.models.offer(list(MODELS[choices.task]), choices.models)
        for name, widget in self.inputs.items():
            widget.value = getattr(choices, name)
        roles = {choices.group, choices.time} - set(choices.features)
        offered = [
            name for name in source.table if name in self._survey.usable and name not in roles
        ]
        self.lists.value = tuple(name for name in offered if name not in choices.features)
        self.lists.offer(offered)
        show_if(choices.task != CLUSTERING, self.menus["task"], self.menus["metric"])
        show_if(classify, self.menus["positive"])
        show_if(bool(self._survey.is_copy.any()), self.inputs["drop_copies"])
        show_if(choices.task == CLUSTERING, self.inputs["clusters"])
        show_if(choices.test == CROSS_VALIDATION, self.inputs["folds"])
        show_if(choices.test == PERCENTAGE_SPLIT, self.inputs["test_percent"])
        show_if(choices.test == SUPPLIED, self.test_set)

    def _show_findings(self) -> None:
        found, asked = (self.choices.findings, self.choices.questions) if self.choices else ((), ())
        self.findings.value = alert("Check these", found) if found else ""
        self.left_out.value = text(" ".join(self.choices.left_out if self.choices else ()))
        self.questions.children = [
            widgets.VBox([widgets.HTML(alert(words)), row(*starmap(self._button, answers.items()))])
            for words, answers in asked
        ]

    def _button(self, words: str, arguments: dict[str, Any]) -> widgets.Button:
        button = widgets.Button(description=words, layout={"width": "max-content"})
        ((argument, value),) = arguments.items()
        if argument in ("keep", "leave_out"):
            button.on_click(lambda _: self._move({value}, argument))
        else:
            button.on_click(lambda _: self.say(**arguments))
        return button

    def _on_answer(self, wanted: tuple[str, ...]) -> None:
        """A role that is wanted keeps its column, or gets the likeliest."""
        if self.choices is None or self._survey is None:
            return
        said: dict[str, Any] = {"group": None, "time": None}
        for role in wanted:
            leads = self._survey.subjects if role == "group" else self._survey.times
            said[role] = getattr(self.choices, role) or next((n for n, *_ in leads), None)
        self.say(wanted, **said)

    def _move(self, names: set[Any], side: str) -> None:
        sides = {name: set(self.said.get(name, ())) - names for name in ("keep", "leave_out")}
        self.say((), **sides | {side: sides[side] | names})

    def _on_control(self, name: str, change: Any) -> None:
        if self._showing:
            return
        if name == "leave_out":
            side = "leave_out" if set(change.new) > set(change.old) else "keep"
            self._move(set(change.new) ^ set(change.old), side)
        else:
            if name == "positive" and self.menus[name].meaning is None:
                self._forget(["metric"])  # it may have been about that class
            self.say(**{name: self.menus[name].meaning if name in self.menus else change.new})


def _likely_target(source: Source) -> str | None:
    """Only what the menu starts on: the last column that could be one."""
    if source.reader == "load":
        return TARGETS[source.name]
    table = source.table
    names = (n for n in table.columns[::-1] if table[n].dtype.kind not in "Mm")
    return next((name for name in names if table[name].nunique() > 1), None)


def _with_none(label: str, options: dict[str, Any]) -> dict[str, Any]:
    # The browser tells options apart by their labels, so ours must differ from the user's.
    return {f"({label})" if label in options else label: None} | options
