"""Which settings of each panel the web edition draws.

Each control offers some of its values, and every combination of those is drawn, so no control
ever has to move another. The seed is the one exception: it has all its values where the lesson
asks for them, and its first few everywhere else.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import product
from typing import Any

from helpers.errors import InputError
from helpers.panels.controls import WebFrames
from helpers.panels.panel import Panel

SEED = "seed"
FEW_SEEDS = 3
MOST_FRAMES = 2000


@dataclass(frozen=True)
class Grid:
    values: Mapping[str, Sequence[Any]]
    every_seed: Sequence[Mapping[str, Sequence[Any]]]  # blocks of settings
    few_seeds: int
    presets: Mapping[str, Mapping[str, Any]]
    slow: bool

    def __contains__(self, settings: Mapping[str, Any]) -> bool:
        if any(settings[name] not in values for name, values in self.values.items()):
            return False
        if SEED not in settings or self.values[SEED].index(settings[SEED]) < self.few_seeds:
            return True
        return any(all(settings[n] in block[n] for n in block) for block in self.every_seed)

    def settings(self) -> Iterator[dict[str, Any]]:
        """The first control changes fastest, and then the seed: panels cache along those two."""
        first, *others = self.values
        names = [*sorted(others, key=lambda name: name == SEED), first]
        for values in product(*(self.values[name] for name in names)):
            if (settings := dict(zip(names, values, strict=True))) in self:
                yield settings

    def places(self, settings: Mapping[str, Any]) -> list[int]:
        """Where each control stands."""
        return [values.index(settings[name]) for name, values in self.values.items()]


def web_frames_of(name: str) -> WebFrames:
    module, maker = name.split(".")
    makers = vars(import_module(f"helpers.panels.{module}"))
    return getattr(makers.get(maker), "web_frames", WebFrames())


def grid_for(
    name: str, shown: Sequence[Panel], sparse: bool = False, steps: Sequence[Panel] = ()
) -> Grid:
    """`shown` is the same panel at each setting where a page starts it, and `steps` a slide."""
    panels = [*shown, *steps]
    plan, controls = web_frames_of(name), panels[0].controls
    values: dict[str, Sequence[Any]] = {}
    for key, control in controls.items():
        starts = {panel.settings[key] for panel in panels}
        chosen = {*plan.values.get(key, control.values), *starts}
        chosen |= {preset[key] for preset in plan.presets.values()}
        values[key] = [value for value in control.values if value in chosen]
        if sparse:
            values[key] = _with_a_neighbour(starts, values[key])
    blocks = [
        {key: block.get(key, [panel.settings[key]]) for key in controls if key != SEED}
        for panel in shown
        for block in [{}, *([] if sparse else plan.every_seed)]
    ]
    blocks += [{key: [value] for key, value in step.settings.items()} for step in steps]
    presets = {} if sparse else plan.presets
    grid = Grid(values, blocks, 1 if sparse else FEW_SEEDS, presets, panels[0].slow)
    if any(count > MOST_FRAMES for count, _ in enumerate(grid.settings(), 1)):
        raise InputError(
            f"{name} has over {MOST_FRAMES:,} settings, which is too many to draw. "
            "Choose some with @WebFrames."
        )
    return grid


def _with_a_neighbour(starts: set[Any], values: Sequence[Any]) -> list[Any]:
    kept = [value for value in values if value in starts]
    if len(kept) > 1:
        return kept
    first = max(values.index(kept[0]) - 1, 0)
    return list(values[first : first + 2])
