"""The controls of a panel. Each lists its values, so that tests can visit all of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import ipywidgets as widgets

_PanelMaker = TypeVar("_PanelMaker", bound=Callable[..., Any])


def row(*parts: widgets.DOMWidget) -> widgets.Box:
    return widgets.Box(parts, layout={"flex_flow": "row wrap", "align_items": "center"})


def labelled(label: str, width: str = "max-content") -> dict[str, Any]:
    """The arguments that give every control the same look."""
    layout = {"width": width, "margin": "2px 1.2em 2px 0"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def slider_width(label: str, *values: str) -> str:
    """Room for the label, the track and the longest value, so that nothing shifts as it moves."""
    return f"calc(10.5em + {0.85 * len(label) + max(map(len, values)) + 1:.0f}ch)"


@dataclass(frozen=True)
class Control:
    label: str
    values: Sequence[Any]
    default: Any

    def widget(self) -> widgets.ValueWidget:
        raise NotImplementedError

    def text(self, value: Any) -> str:
        """A value as the reader sees it."""
        return str(value)

    def place(self, widget: widgets.ValueWidget) -> int:
        """How far along its values the widget stands."""
        return widget.index

    def value_at(self, place: int) -> Any:
        return self.values[place]

    @property
    def last_place(self) -> int:
        return len(self.values) - 1

    def _common(self, width: str) -> dict[str, Any]:
        return {"value": self.default, **labelled(self.label, width)}


@dataclass(frozen=True)
class Slider(Control):
    """`form` formats the value beside the slider, as in "{:.0%}"."""

    form: str = "{}"

    def text(self, value: Any) -> str:
        return self.form.format(value)

    def widget(self) -> widgets.ValueWidget:
        options = [(self.text(value), value) for value in self.values]
        look = self._common(slider_width(self.label, *(text for text, _ in options)))
        return widgets.SelectionSlider(options=options, **look).add_class("heldout-steps")


class Choice(Control):
    def widget(self) -> widgets.ValueWidget:
        return widgets.Dropdown(options=self.values, **self._common("max-content"))


class Count(Control):
    """A box for typing a whole number. `values` is a range."""

    def widget(self) -> widgets.ValueWidget:
        low, high = self.values[0], self.values[-1]
        return widgets.BoundedIntText(min=low, max=high, **self._common("10em"))

    def place(self, widget: widgets.ValueWidget) -> int:
        return widget.value - self.values[0]

    def value_at(self, place: int) -> int:
        return self.values[0] + place

    @property
    def last_place(self) -> int:
        return self.values[-1] - self.values[0]


class Toggle(Control):
    def __init__(self, label: str, default: bool) -> None:
        super().__init__(label, (False, True), default)

    def text(self, value: Any) -> str:
        return "yes" if value else "no"

    def widget(self) -> widgets.ValueWidget:
        return widgets.Checkbox(indent=False, **self._common("max-content"))

    def place(self, widget: widgets.ValueWidget) -> int:
        return int(widget.value)


SEEDS = range(1, 21)
SEED = Slider("Seed", SEEDS, 1)
FOLDS = Slider("Folds", range(2, 21), 10)


class WebFrames:
    """Above a `..._panel`: the values that the web edition offers, which take in its lesson's.

    A control that is not named keeps all its values. tests/site/test_grids.py holds them against
    the notebooks' text.
    """

    def __init__(self, **values: Sequence[Any]) -> None:
        self.values = values
        self.every_seed: list[Mapping[str, Sequence[Any]]] = []
        self.presets: dict[str, Mapping[str, Any]] = {}

    def seeds_at(self, **values: Sequence[Any]) -> Self:
        """Draw every seed at these values, with the other controls where a cell starts them."""
        self.every_seed.append(values)
        return self

    def preset(self, label: str, **settings: Any) -> Self:
        """Add a button that sets every control."""
        self.presets[label] = settings
        return self

    def __call__(self, maker: _PanelMaker) -> _PanelMaker:
        vars(maker)["web_frames"] = self
        return maker
