"""A live panel's HTML. It has no ids, so that it may stand anywhere, any number of times."""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from helpers.panels.controls import Control, Count, Slider, Toggle
from helpers.panels.panel import Panel
from helpers.text.wording import NO_MATHS
from helpers.tools.site.grids import SEED, Grid

_FEW_COUNTS = "This page offers a few counts for each box. The notebook takes any."

Size = tuple[int, int]


def narrow_source(address: str, size: Size) -> str:
    """What a <picture> shows on a phone. panel.css has the same condition."""
    width, height = size
    media = "screen and (max-width: 700px)"
    return f'<source media="{media}" srcset="{address}" width="{width}" height="{height}">'


def fragment(
    panel: Panel, grid: Grid, index: str, frame: tuple[str, str, str], sizes: Sequence[Size]
) -> str:
    """`index` is an address. `frame` holds a wide picture's, the sentence, and a narrow picture's.

    An impossible setting has empty addresses.
    """
    settings, (picture, sentence, narrow), (width, height) = panel.settings, frame, sizes[0]
    shapes = "--live-wide: {} / {}; --live-narrow: {} / {}".format(*sizes[0], *sizes[1])
    controls = [_control(n, c, grid.values[n], settings[n]) for n, c in panel.controls.items()]
    presets = [
        f'<button type="button" data-places="{grid.places(preset)}">{escape(label)}</button>'
        for label, preset in grid.presets.items()
    ]
    in_words = " · ".join(f"{c.label}: {c.text(settings[n])}" for n, c in panel.controls.items())
    source = f'src="{picture}"' if picture else "hidden"
    typed = any(isinstance(control, Count) for control in panel.controls.values())
    lines = [
        f'<figure class="live-panel {NO_MATHS}" data-frames="{index}">',
        '<div class="live-controls" role="group" aria-label="Settings" hidden>',
        *controls,
        *([f'<div class="live-presets">{"".join(presets)}</div>'] if presets else []),
        '<button type="button" class="live-reset">Reset</button>',
        "</div>",
        f'<p class="live-settings">{escape(in_words)}</p>',
        f'<div class="live-picture" style="{shapes}"><picture>',
        narrow_source(narrow, sizes[1]),
        f'<img loading="lazy" {source} width="{width}" height="{height}" alt="{escape(sentence)}">',
        "</picture>",
        '<div class="live-offer" hidden><p></p><button type="button"></button></div>',
        "</div>",
        '<figcaption aria-live="polite">',
        f'<p class="live-sentence">{escape(sentence)}</p>',
        f'<p class="live-note" data-hint="{_FEW_COUNTS if typed else ""}"></p>',
        "</figcaption>",
        "</figure>",
    ]
    return "\n".join(lines)


def _control(name: str, control: Control, values: Sequence[Any], start: Any) -> str:
    texts, place = [control.text(value) for value in values], values.index(start)
    label = f'<span class="live-label">{escape(control.label)}</span>'
    # Without autocomplete="off", a browser may restore a control and not its picture.
    common = (
        f'name="{name}" aria-label="{escape(control.label)}" autocomplete="off" '
        f'data-texts="{escape(json.dumps(texts, ensure_ascii=False))}"'
        + (" data-seed" if name == SEED else "")
    )
    if isinstance(control, Toggle):
        box = f'<input type="checkbox" {common}{" checked" if start else ""}>'
        return f'<label class="live-toggle">{box}{label}</label>'
    if isinstance(control, Slider):
        slider = f'<input type="range" {common} min="0" max="{len(values) - 1}" value="{place}">'
        # With room for the longest value, the slider keeps its length while it is dragged.
        room = f'style="--live-longest: {max(map(len, texts))}ch"'
        value = f'<span class="live-value" {room} aria-hidden="true">{escape(texts[place])}</span>'
        return f'<label class="live-slider">{label}{slider}{value}</label>'
    options = "".join(
        f'<option value="{each}"{" selected" if each == place else ""}>{escape(text)}</option>'
        for each, text in enumerate(texts)
    )
    return f'<label class="live-choice">{label}<select {common}>{options}</select></label>'
