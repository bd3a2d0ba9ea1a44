"""The settings that the web edition draws, held against what the lessons ask for."""

import re
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.course import OURS
from helpers.errors import InputError
from helpers.panels.controls import FOLDS, SEED, Choice, Count, Slider, Toggle
from helpers.panels.panel import Panel
from helpers.tools.site.grids import FEW_SEEDS, grid_for, web_frames_of
from helpers.tools.site.live import grid_of_cells
from helpers.tools.site.panel_cells import panel_cells
from tests.notebook_files import read
from tests.site.prose import named_values, passages

ASKS_FOR_SEEDS = re.compile(r"\b(?:move the|a few|several|any|another|every|these \w+) seeds?\b")
read = cache(read)


@cache
def cells_and_steps():
    paths = *OURS.notebooks.values(), *OURS.lectures
    return [cell for path in paths for cell in panel_cells(path, path in OURS.lectures)]


def cells():
    return [cell for cell in cells_and_steps() if not cell.is_step]


def names():
    return sorted({cell.recipe.name for cell in cells()})


@cache
def grid_of(name, sparse=False):
    return grid_of_cells([cell for cell in cells_and_steps() if cell.recipe.name == name], sparse)


def lacking(text, cell):
    """The values that the text names and the web edition does not offer."""
    controls, offered = cell.panel.controls, grid_of(cell.recipe.name).values
    # A box for typing could hold any number, so a bare number need only be in one of them.
    counts = {v for n, c in controls.items() if isinstance(c, Count) for v in offered[n]}
    return [
        (name, value)
        for name, values in named_values(text, controls).items()
        for value in values
        if value not in offered[name]
        if value not in counts or re.search(rf"\b{controls[name].label} {value}\b", text)
    ]


def cell_of(name):
    return next(cell for cell in cells() if cell.recipe.name == name)


def test_every_saved_panel_but_the_workbench_is_found():
    saved = {
        (path.stem, cell.id)
        for path in OURS.notebooks.values()
        for cell in read(path.stem).cells
        if "heldout-still" in str(cell.get("outputs")) and "workbench_panel" not in cell.source
        if "practice" not in cell.metadata.get("tags", [])  # a widget, but no Panel
    }
    assert saved and {(cell.notebook, cell.cell_id) for cell in cells()} == saved


def test_every_setting_that_a_question_or_its_answer_names_is_offered():
    missing = [
        (cell.notebook, cell.recipe.name, found, text)
        for cell in cells()
        for items in passages(read(cell.notebook), cell.cell_id)
        for text in items
        if (found := lacking(text, cell))
    ]
    assert not missing, "add these to the panel's @WebFrames"


def test_a_question_about_the_seed_has_every_seed_at_the_settings_that_it_names():
    asked = 0
    for cell in cells():
        questions, answers = passages(read(cell.notebook), cell.cell_id)
        # A demo's moves stand in its answer.
        for text in answers if cell.notebook == "lecture_demos" else questions:
            if not ASKS_FOR_SEEDS.search(" ".join(text.lower().split())):
                continue
            asked += 1
            named = named_values(text, cell.panel.controls)
            choices = {n: named[n] or [start] for n, start in cell.panel.settings.items()}
            choices["seed"] = SEED.values
            for values in product(*choices.values()):
                settings = dict(zip(choices, values, strict=True))
                assert settings in grid_of(cell.recipe.name), (cell.recipe.name, text)
    assert asked >= 25


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("overfitting.curve_panel", "5. Set the noise to 0.4.", [("noise", 0.4)]),
        ("overfitting.boundary_panel", "Now try 25% noise.", [("noise", 0.25)]),
        ("k_fold.fold_map_panel", "What do seven folds give?", [("folds", 7)]),
        ("leakage.selection_panel", "Go up to 2,000 features.", [("features", 2000)]),
        ("regression.distortion_panel", "Try a *Scale* of −0.5.", [("scale", -0.5)]),
        ("classification.matrix_panel", "Type TN 42, then FP 300.", [("tn", 42), ("fp", 300)]),
    ],
)
def test_a_newly_named_setting_would_be_noticed(name, text, expected):
    assert lacking(text, cell_of(name)) == expected


def test_each_plan_is_for_a_panel_and_names_only_values_that_it_has():
    for name in names():
        plan = web_frames_of(name)
        presets = [{key: [v] for key, v in preset.items()} for preset in plan.presets.values()]
        for block in plan.values, *plan.every_seed, *presets:
            for key, values in block.items():
                assert set(values) <= set(grid_of(name).values[key]), (name, key)


def test_every_control_can_move_and_a_sparse_build_draws_nothing_new():
    for cell in cells_and_steps():
        full, sparse = grid_of(cell.recipe.name), grid_of(cell.recipe.name, True)
        assert cell.panel.settings in sparse
        assert all(settings in full for settings in sparse.settings())
        assert all(len(values) > 1 for values in sparse.values.values())


def test_the_whole_course_stays_within_its_budget_of_frames():
    # A frame takes about a tenth of a second and 16 kB.
    assert sum(len(list(grid_of(name).settings())) for name in names()) < 10_000


@given(st.data())
def test_no_combination_of_the_controls_is_a_dead_end(data):
    grid = grid_of(data.draw(st.sampled_from(names())))
    settings = {name: data.draw(st.sampled_from(values)) for name, values in grid.values.items()}
    if "seed" not in settings:
        assert settings in grid
        return
    seeds = [seed for seed in SEED.values if {**settings, "seed": seed} in grid]
    assert seeds in (list(SEED.values), list(SEED.values[:FEW_SEEDS]))


def test_a_panel_with_no_plan_gets_every_value_and_every_seed_where_it_starts():
    controls = {"kind": Choice("Kind", "ab", "a"), "on": Toggle("On", False), "seed": SEED}
    first, second = (Panel(controls, dict, print, str) for _ in range(2))
    drawn = list(grid_for("start.new_panel", [first, second.set(on=True)]).settings())
    assert len({tuple(settings.values()) for settings in drawn}) == len(drawn) == 2 * 20 + 2 * 3


def test_a_panel_with_too_many_settings_is_refused():
    controls = {"folds": FOLDS, "size": Slider("Size", range(200), 0)}
    with pytest.raises(InputError, match="start.new_panel has over 2,000 settings.*@WebFrames"):
        grid_for("start.new_panel", [Panel(controls, dict, print, str)])
