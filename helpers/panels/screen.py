"""The part of a panel that shows its picture and sentence. browser/screen.js is the page's side.

A frame is the picture and sentence of one setting. The page knows a setting by its `places`: how
far along its values each control stands. It asks for frames before they are chosen, and keeps them.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import ipywidgets as widgets
from anywidget import AnyWidget
from traitlets import Dict, List

FORMATS = "png", "svg"
Places = tuple[int, ...]


class View(NamedTuple):
    """What a panel shows. A setting that cannot be shown has only the sentence."""

    sentence: str
    png: bytes = b""
    numbers: Any = None


class Screen(AnyWidget):
    """`ahead(places)` gives a view, or None to decline. `file_of(places, kind)` is a download."""

    _esm = Path(__file__).parent / "browser" / "screen.js"
    formats = List(list(FORMATS)).tag(sync=True)
    control_ids: Any = List().tag(sync=True)
    last_places: Any = List().tag(sync=True)
    frame = Dict().tag(sync=True)

    def __init__(
        self,
        inputs: Iterable[widgets.Widget],
        last_places: list[int],
        ahead: Callable[[Places], View | None],
        file_of: Callable[[Places, str], bytes],
    ) -> None:
        self._inputs, self._ahead, self._file_of = list(inputs), ahead, file_of
        ids = [widget.model_id for widget in self._inputs]
        super().__init__(control_ids=ids, last_places=last_places)
        self.on_msg(self._answer)

    def show(self, places: Places, view: View, *, lasting: bool, pictured: Places) -> None:
        """The page keeps a `lasting` frame. Any other has a faded picture, of the `pictured`."""
        self.frame = _frame(places, view, lasting, pictured) | {"png": view.png or None}

    def _answer(self, _widget: Any, asked: dict[str, Any], _buffers: Any) -> None:
        places = tuple(asked.get("places", ()))
        if kind := asked.get("download"):
            self.send({"file": f"panel.{kind}"}, [self._file_of(places, kind)])
            return
        view = None
        try:
            if asked.get("controls"):
                for widget in self._inputs:
                    widget.send_state()
            elif places:
                view = self._ahead(places)
        finally:  # the page asks for nothing more until it has an answer
            frame = view and _frame(places, view, True, places)
            self.send({"frame": frame}, [view.png] if view and view.png else [])


def _frame(places: Places, view: View, lasting: bool, pictured: Places) -> dict[str, Any]:
    return {
        "places": list(places),
        "pictured": list(pictured),
        "sentence": view.sentence,
        "lasting": lasting,
        "checksum": crc32(view.png, crc32(view.sentence.encode(errors="replace"))),
    }
