"""Small pieces of layout. A user's text goes only where nothing reads it as HTML or a formula."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets

from helpers.panels.controls import labelled
from helpers.text.wording import NO_MATHS

STYLE = """<style>
.heldout-bench .widget-html-content { font-size: var(--jp-widgets-font-size) }
.heldout-bench .heldout-step { margin-top: 10px; padding-top: 6px; font-size: 1.1em;
  font-weight: bold; border-top: 1px solid var(--jp-border-color2) }
.heldout-bench [role=status] { font-size: 1.15em; margin: 4px 0 }
.heldout-bench .heldout-quiet { color: var(--jp-ui-font-color2) }
.heldout-bench .heldout-alert { border-left: 4px solid #E69F00; background: #E69F0022;
  padding: 5px 10px; margin: 4px 0 }
.heldout-bench ul { margin: 0; padding-left: 1.2em }
.heldout-bench table { border-collapse: collapse }
.heldout-bench :is(th, td) { padding: 1px 9px; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--jp-border-color2) }
.heldout-bench pre { line-height: 1.35; overflow-x: auto; user-select: all;
  font-family: var(--jp-code-font-family) }
.heldout-bench summary { cursor: pointer }
.heldout-bench .widget-dropdown select { width: auto; flex: none; max-width: 34em }
.heldout-bench .widget-select-multiple { flex-direction: column; align-items: stretch }
.heldout-bench .widget-select-multiple > .widget-label { text-align: left }
.heldout-bench .widget-radio-box label { height: auto; margin-bottom: 2px }
</style>"""


class Menu(widgets.Dropdown):
    """A dropdown of labels. One may stand for None, at which ipywidgets' own goes blank."""

    options: Any

    def __init__(self, label: str, meanings: Mapping[str, Any] | None = None) -> None:
        super().__init__(**labelled(label))
        self.offer(meanings or {"none": None})

    @property
    def meaning(self) -> Any:
        return self.meanings[self.value]

    def offer(self, meanings: Mapping[str, Any], chosen: Any = None) -> None:
        self.meanings = dict(meanings)
        if tuple(meanings) != tuple(self.options):
            self.options = tuple(meanings)
        self.value = next((k for k, v in meanings.items() if v == chosen), self.options[0])


def step(title: str) -> widgets.HTML:
    return widgets.HTML(text(title, "heldout-step"))


def text(words: str, kind: str = "heldout-quiet") -> str:
    return f'<div class="{kind} {NO_MATHS}">{escape(words)}</div>'


def alert(title: str, sentences: Iterable[str] = ()) -> str:
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return f'<div class="heldout-alert {NO_MATHS}"><b>{escape(title)}</b><ul>{items}</ul></div>'


def show_if(wanted: bool, *parts: widgets.DOMWidget) -> None:
    for part in parts:
        part.layout.display = None if wanted else "none"
