"""The form that each of our lectures keeps."""

import re
from functools import cache
from pathlib import Path

import pytest

from helpers.course import OURS
from helpers.tools.notebooks import slide_type
from helpers.tools.site.grids import web_frames_of
from helpers.tools.site.panel_cells import panel_cells
from tests.notebook_files import read
from tests.test_notebook_form import NOT_FIGURES, asserted, unsupported

every_lecture = pytest.mark.parametrize("path", OURS.lectures, ids=lambda path: path.stem)


@cache
def slides(path):
    """Each slide's cells."""
    cells = read(path.stem).cells
    starts = [at for at, cell in enumerate(cells) if slide_type(cell) == "slide"]
    assert starts[0] == 0
    return [cells[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


@cache
def panels(path):
    return {cell.cell_id: cell for cell in panel_cells(path)}


def notes(slide):
    return "\n".join(cell.source for cell in slide if slide_type(cell) == "notes")


def tags(cell, start):
    return [tag for tag in cell.metadata.get("tags", []) if tag.startswith(start)]


@every_lecture
def test_each_slide_has_its_minutes_and_misconception_and_they_make_fifty(path):
    elapsed = 0
    for slide in slides(path):
        assert notes(slide).count("**Expect:** ") == 1, slide[0].source
        for said in re.findall(r"about (\d+) minutes in\b", notes(slide)):
            assert int(said) == elapsed, slide[0].source
        elapsed += int(re.match(r"\*\*([1-5]) min\.\*\* ", notes(slide))[1])
    assert elapsed == 50


@every_lecture
def test_each_vote_has_a_live_panel_that_its_answer_moves(path):
    votes = [slide for slide in slides(path) if tags(slide[0], "vote")]
    assert len(votes) in (3, 4)
    letters = set()
    for vote in votes:
        (answer,) = (cell for cell in vote if tags(cell, "answer:"))
        letters.add(letter := tags(answer, "answer:")[0][-1])
        assert f"- **{letter}.** " in vote[0].source and answer.source.startswith(f"**{letter}.** ")
        assert slide_type(answer) == "fragment"
        before = [panels(path)[c.id] for c in vote[: vote.index(answer)] if c.id in panels(path)]
        assert before[-1].panel.settings != panels(path)[answer.id].panel.settings
    assert len(letters) > 1


@every_lecture
def test_its_steps_add_no_value_to_a_panels_frames(path):
    """One more value would multiply the frames of the lesson's panel too."""
    for cell in panels(path).values():
        plan = web_frames_of(cell.recipe.name)
        for name, values in plan.values.items():
            offered = [*values, *(preset[name] for preset in plan.presets.values())]
            assert cell.panel.settings[name] in offered, (cell.recipe.name, name)
        assert cell.recipe.code.endswith("_panel()") and cell.recipe.code.count("\n") == 1


@every_lecture
def test_each_decimal_is_shown_by_its_slide_or_the_one_before_or_held_by_a_test(path):
    held = asserted(Path(__file__).with_name(f"test_{path.stem}.py").read_text("utf-8"))
    loose, shown_before = [], ""
    for slide in slides(path):
        outputs = [o for cell in slide for o in cell.get("outputs", [])]
        words = [output.get("text") or output.data.get("text/plain", "") for output in outputs]
        for panel in (panels(path)[cell.id].panel for cell in slide if cell.id in panels(path)):
            words.append(panel.describe(panel.compute(**panel.settings)))
        prose = "\n".join(cell.source for cell in slide if cell.cell_type == "markdown")
        shown = "\n".join(words)
        found = unsupported(NOT_FIGURES.sub("", prose), f"{shown}\n{shown_before}", held)
        loose += [(slide[0].source.splitlines()[0], figure) for figure in found]
        shown_before = shown
    assert loose == []
