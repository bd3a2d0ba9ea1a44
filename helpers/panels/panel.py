"""The Panel: controls → numbers → a picture and a sentence."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from threading import RLock
from time import monotonic
from typing import Any, Self

import ipywidgets as widgets
from threadpoolctl import ThreadpoolController

from helpers.course import CHECKING
from helpers.errors import InputError
from helpers.panels.ahead import DEAR_SECONDS, unnoticed
from helpers.panels.canvas import Canvas
from helpers.panels.controls import Control, row
from helpers.panels.screen import FORMATS, Places, Screen, View
from helpers.panels.still import show_with_still
from helpers.plots.pictures import DPI, SHOWN_WIDTH, figure
from helpers.plots.style import styled
from helpers.progress import Listener, reporting_to
from helpers.text.wording import listed

_SECONDS_BEFORE_A_BAR = 0.4
_PROJECTOR_SCALE = 1.4
_SAVED_DPI = 220  # a slide's full width


class Panel:
    """Labelled controls, a picture, and one sentence that reads the picture out.

    `compute(**settings)` is pure, and raises InputError for an impossible setting.
    `draw(numbers, *axes)` and `describe(numbers)` show what it returned.
    A `slow` panel waits for its Run button. `layout` goes to `plots.figure`.
    """

    _views_kept = 100

    def __init__(
        self,
        controls: Mapping[str, Control],
        compute: Callable[..., Any],
        draw: Callable[..., None],
        describe: Callable[[Any], str],
        *,
        slow: bool = False,
        **layout: Any,
    ) -> None:
        self.controls, self.compute, self.draw, self.describe = controls, compute, draw, describe
        self.slow, self.layout = slow, layout
        self.inputs = {name: control.widget() for name, control in controls.items()}
        lasts = [control.last_place for control in controls.values()]
        self.screen = Screen(self.inputs.values(), lasts, self._view_ahead, self._download)
        # A thin strip that keeps its place, so that the picture does not jump when it appears.
        strip = {"visibility": "hidden", "width": "99%", "height": "10px"}
        self.bar = widgets.FloatProgress(max=1, layout=strip)
        self.button = widgets.Button(description="Run", button_style="primary") if slow else None
        self.view = View("")
        self._pictured: tuple[Places, View] = (), self.view  # what is on show, if only faded
        self._views: dict[Places, View] = {}
        self._works_ahead = not slow
        self._last_seconds = 0.0
        self._busy = RLock()  # some front ends have the kernel answer widgets beside its cells
        self._scale = 1.0
        self._setting_several = False
        for widget in self.inputs.values():
            widget.observe(self._on_change, "value")
        if self.button:
            self.button.on_click(lambda _: self._on_run())

    @property
    def settings(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.inputs.items()}

    @property
    def _places(self) -> Places:
        return tuple(self.controls[name].place(widget) for name, widget in self.inputs.items())

    @cached_property
    def canvas(self) -> Canvas:
        canvas = Canvas(**self.layout)
        canvas.figure.set_dpi(DPI * self._scale)
        return canvas

    @cached_property
    def _thread_pools(self) -> ThreadpoolController:
        return ThreadpoolController()

    def set(self, **settings: Any) -> Self:
        """Move several controls at once."""
        for name, value in settings.items():
            if name not in self.controls:
                raise InputError(f"There is no {name!r}. The controls are {listed(self.controls)}.")
            if value not in (values := self.controls[name].values):
                offered = listed(map(repr, values), quote="", most=25, last="or")
                raise InputError(f"{name} cannot be {value!r}. It can be {offered}.")
        self._setting_several = True
        try:
            for name, value in settings.items():
                self.inputs[name].value = value
        finally:
            self._setting_several = False
        if self.view.sentence:
            self._on_change()
        return self

    def large(self) -> Self:
        """The same panel at projector size. Call it before showing the panel."""
        self._scale = _PROJECTOR_SCALE
        return self

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the picture for the present settings, as SVG or PNG by the name's ending."""
        file = Path(path).expanduser()
        kind = file.suffix.lower().lstrip(".")
        if kind not in FORMATS:
            raise InputError(f"Cannot save {file.name!r}: end the name with .svg or .png.")
        if not file.parent.is_dir():
            raise InputError(f"Cannot save {file.name!r}: there is no folder {file.parent}.")
        view = self.refresh()
        if not view.png:
            raise InputError(f"These settings have no picture to save. {view.sentence}")
        file.write_bytes(self._picture_as(kind, view))
        return file

    def view_of(self, settings: Mapping[str, Any]) -> View:
        """What these settings would show. The controls stay where they are."""
        try:
            numbers = self.compute(**settings)
        except InputError as error:
            return View(str(error))
        png = self.canvas.paint(lambda *axes: self.draw(numbers, *axes))
        return View(self.describe(numbers), png, numbers)

    def refresh(self) -> View:
        """Show the present settings."""
        with self._busy:
            return self._refresh(self._places)

    def _refresh(self, places: Places) -> View:
        try:
            view = self._view_at(places, self._moving_the_bar())
        except KeyboardInterrupt:
            again = "Press Run" if self.slow else "Move a control"
            self._hold(f"Stopped. {again} to go on.")
            raise
        except Exception as error:
            fault = f"This panel has a fault. {type(error).__name__}: {error}"
            self._show(places, View(fault), lasting=False)
            raise
        finally:
            self.bar.layout.visibility = "hidden"
        self._show(places, view)
        return view

    def _on_change(self, _change: Any = None) -> None:
        if self._setting_several:
            return
        if self.slow and self._places not in self._views:
            self._hold("Press Run to work out these settings.")
        else:
            self.refresh()

    def _on_run(self) -> None:
        assert self.button is not None
        if self._places in self._views:  # as for the second of a double click
            self.refresh()
            return
        try:
            self.button.add_class("heldout-working").description = "Working…"
            self._hold("Working…")
            self.refresh()
        finally:
            self.button.remove_class("heldout-working").description = "Run"

    def _moving_the_bar(self) -> Listener:
        started = monotonic()

        def advance(done: int, total: int) -> None:
            if self.slow or monotonic() - started > _SECONDS_BEFORE_A_BAR:
                self.bar.layout.visibility = "visible"
                self.bar.value = round(done / max(total, 1), 2)

        return advance

    def _view_at(self, places: Places, listener: Listener) -> View:
        if not (view := self._views.pop(places, None)):
            controls = zip(self.controls.items(), places, strict=True)
            settings = {name: control.value_at(place) for (name, control), place in controls}
            started = monotonic()
            try:
                # On data this small, extra threads only take the other core from the browser.
                with reporting_to(listener), self._thread_pools.limit(limits=1):
                    view = self.view_of(settings)
            finally:
                self._last_seconds = monotonic() - started
        self._views[places] = view
        if len(self._views) > self._views_kept:
            del self._views[next(iter(self._views))]
        return view

    def _view_ahead(self, places: Places) -> View | None:
        """A view that nobody has chosen yet, unless it would be dear. A fault waits until then."""
        if not self._works_ahead or self._last_seconds > DEAR_SECONDS:
            return self._views.get(places)
        with self._busy:
            unnoticed(partial(self._view_at, places))
        self._works_ahead = self._last_seconds <= DEAR_SECONDS  # a cheap view had a dear neighbour
        return self._views.get(places)

    def _download(self, places: Places, kind: str) -> bytes:
        with self._busy:
            return self._picture_as(kind, self._view_at(places, lambda *_: None))

    @styled
    def _picture_as(self, kind: str, view: View) -> bytes:
        drawn, _ = figure(**self.layout)
        self.draw(view.numbers, *drawn.axes)
        file = BytesIO()
        drawn.savefig(file, format=kind, dpi=_SAVED_DPI, metadata={"Description": view.sentence})
        return file.getvalue()

    def _show(self, places: Places, view: View, lasting: bool = True) -> None:
        self.view, self._pictured = view, (places, view)
        self.screen.show(places, view, lasting=lasting, pictured=places)

    def _hold(self, words: str) -> None:
        """Keep the last picture to compare with, marked as out of date."""
        self.view, (pictured, earlier) = View(words), self._pictured
        if earlier.png:
            words += f" The faded picture is from before: {earlier.sentence}"
        self.screen.show(self._places, View(words, earlier.png), lasting=False, pictured=pictured)

    def _ipython_display_(self) -> None:
        if os.environ.get(CHECKING):  # marking needs no pictures
            return
        view = self.refresh()
        controls = row(*self.inputs.values(), *([self.button] if self.button else []))
        parts = controls.add_class("heldout-controls"), self.bar.add_class("heldout-bar")
        box = widgets.VBox([*parts, self.screen])
        if self._scale > 1:
            box.add_class("heldout-large")
        else:
            box.layout.max_width = f"{SHOWN_WIDTH}px"
        show_with_still(box, view.png, view.sentence)
