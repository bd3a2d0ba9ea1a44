"""Controls whose value is several names."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
from traitlets import Tuple, observe

from helpers.panels.controls import labelled


class Ticks(widgets.Box, widgets.ValueWidget):
    """A tick box for each of the course's own names. The value is those that are ticked."""

    value = Tuple()
    children: Sequence[widgets.Checkbox]

    def __init__(self) -> None:
        super().__init__(layout={"flex_flow": "row wrap"})

    def offer(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        if [box.description for box in self.children] != list(names):
            old, self.children = self.children, [self._box(name, name in ticked) for name in names]
            for box in old:
                box.close()
        self.value = tuple(ticked)

    def _box(self, name: str, ticked: bool) -> widgets.Checkbox:
        def toggle(change: Any) -> None:
            names = {*self.value, name} if change.new else set(self.value) - {name}
            self.value = tuple(b.description for b in self.children if b.description in names)

        box = widgets.Checkbox(ticked, indent=False, **labelled(name))
        box.observe(toggle, "value")
        return box

    @observe("value")
    def _tick(self, change: Any) -> None:
        for box in self.children:
            box.value = box.description in change.new


class LeftOut(widgets.HBox, widgets.ValueWidget):
    """Two lists of columns, with buttons that move them across. The value is those left out."""

    value = Tuple()

    def __init__(self) -> None:
        self._columns: Sequence[str] = ()
        self.used, self.unused = (
            widgets.SelectMultiple(rows=7, **labelled(label, "17em"))
            for label in ("Features, to learn from", "Left out")
        )
        self.leave_out = widgets.Button(description="Leave out →", layout={"width": "8.5em"})
        self.put_back = widgets.Button(description="← Put back", layout={"width": "8.5em"})
        self.leave_out.on_click(self._move_out)
        self.put_back.on_click(self._move_back)
        buttons = widgets.VBox([self.leave_out, self.put_back], layout={"margin": "0 1.2em 0 0"})
        parts = [self.used, buttons, self.unused]
        super().__init__(parts, layout={"align_items": "center", "margin": "4px 0"})

    def offer(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._fill()

    def _move_out(self, _button: Any) -> None:
        self.value = (*self.value, *self.used.value)

    def _move_back(self, _button: Any) -> None:
        self.value = tuple(name for name in self.value if name not in self.unused.value)

    @observe("value")
    def _fill(self, _change: Any = None) -> None:
        out = set(self.value)
        for side, names in (
            (self.used, [name for name in self._columns if name not in out]),
            (self.unused, [name for name in self._columns if name in out]),
        ):
            side.value = ()
            side.options = names
