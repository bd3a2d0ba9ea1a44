"""From a lecture's notebook to its slides, and who gets to see it."""

import zipfile
from io import BytesIO

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course import FILES, NOTEBOOKS, OURS, read_course
from helpers.errors import InputError
from helpers.tools.copies.units import packed
from helpers.tools.packing import package_files
from helpers.tools.site.contents import Contents
from helpers.tools.site.links import Links
from helpers.tools.site.panel_cells import panel_cells
from tests.notebook_files import read

lecture = pytest.importorskip("helpers.tools.site.lecture", reason="no site extra")
FIRST = NOTEBOOKS / "lecture_1_holding_out.ipynb"
CURVE = "from helpers.panels.overfitting import curve_panel\ncurve_panel().set(degree=12)"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
STILL = new_output("display_data", {"text/html": '<p class="heldout-still">A sentence.</p>'})


def marked(kind, tags):
    return {"slideshow": {"slide_type": kind}, "tags": list(tags)}


def words(kind, text, *tags):
    return new_markdown_cell(text, metadata=marked(kind, tags))


def code(kind, source, *outputs, tags=()):
    return new_code_cell(source, outputs=list(outputs), metadata=marked(kind, tags))


def picture(kind, name):
    return code(kind, "draw()", new_output("display_data", {"image/png": DOT, "text/plain": name}))


def slides(*cells, panels=None):
    links = Links(Contents(OURS, FILES), None)
    return lecture.slides_of(new_notebook(cells=list(cells)), FIRST, panels or {}, links)


def unit(folder, lines, **notebooks):
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells), folder / f"{name}.ipynb")
    (folder / "course.toml").write_text(f'title = "Ours"\n{lines}')
    return read_course(folder / "course.toml")


def test_words_build_up_until_a_picture_and_then_take_turns():
    (slide,) = slides(
        words("slide", "## One"),
        words("fragment", "two"),
        picture("fragment", "first"),
        words("-", "three"),
        words("fragment", "four"),
        picture("fragment", "second"),
    )
    assert [step.top.count("two") for step in slide.steps] == [0, 1, 1, 1, 1]
    assert [step.caption for step in slide.steps[2:]] == ["<p>three</p>\n", "<p>four</p>\n", ""]
    assert ['alt="first"' in step.picture for step in slide.steps] == [0, 0, 1, 1, 0]
    assert slide.title == "One" and "draw" not in str(slide.steps[-1])


def test_notes_hold_until_a_step_has_its_own_and_give_the_minutes():
    (slide,) = slides(
        words("slide", "a"),
        words("notes", "**2.5 min.** one, for 9 min"),
        words("notes", "two"),
        words("fragment", "b"),
        words("fragment", "c"),
        words("notes", "three"),
    )
    first, second, third = (step.notes for step in slide.steps)
    assert "one" in first and "two" in first and first == second and third == "<p>three</p>\n"
    assert slide.minutes == 2.5


def test_code_shows_as_text_with_its_output():
    printed = new_output("stream", text="<img src=x> & 1")
    (slide,) = slides(
        code("slide", "# no title\nshown = '<b>'", printed),
        code("-", "secret", new_output("stream", text="2"), tags=["remove-input"]),
    )
    (step,) = slide.steps
    assert "&lt;img src=x&gt; &amp; 1" in step.top and "<b>" not in step.top and not step.picture
    assert "shown" in step.top and "secret" not in step.top and "<pre>2</pre>" in step.top
    assert slide.title == ""


def test_a_pasted_picture_a_formula_and_a_link_reach_the_slide():
    cell = words("slide", "![x](attachment:a.png) $p^2$ [b](03_k_fold_cross_validation.ipynb)")
    cell.attachments = {"a.png": {"image/png": DOT}}
    top = slides(cell)[0].steps[0].top
    assert f"data:image/png;base64,{DOT}" in top and "<msup>" in top
    assert 'href="03_k_fold_cross_validation.html"' in top


@given(st.lists(st.sampled_from(["slide", "subslide", "fragment", "-", "", "notes", "skip"])))
def test_no_cell_is_on_the_screen_before_its_step_and_no_note_ever_is(kinds):
    made = slides(words("slide", "start"), *(words(k, f"({n})") for n, k in enumerate(kinds)))
    screens = [step.top for slide in made for step in slide.steps]
    clicks = 0
    for number, kind in enumerate(kinds):
        clicks += kind in ("slide", "subslide", "fragment")
        seen = [at for at, screen in enumerate(screens) if f"({number})" in screen]
        assert seen[:1] == ([] if kind in ("notes", "skip") else [clicks])
    assert len(screens) == clicks + 1


def test_tags_move_the_last_panel_from_where_it_stands(tmp_path):
    moves = words("fragment", "a", "set:rows=500"), words("fragment", "b", "set: noise = 0.6")
    nbformat.write(new_notebook(cells=[code("slide", CURVE), *moves]), tmp_path / "a.ipynb")
    settings = [cell.panel.settings for cell in panel_cells(tmp_path / "a.ipynb")]
    assert [(s["degree"], s["rows"], s["noise"]) for s in settings] == [
        (12, 30, 0.3),
        (12, 500, 0.3),
        (12, 500, 0.6),
    ]


@pytest.mark.parametrize(
    ("source", "tag", "said"),
    [
        (CURVE, "set:row=500", "Its controls are 'degree', 'noise', 'rows' and 'seed'"),
        (CURVE, "set:degree=13", "The values of degree are '1', .* and '12'"),
        (CURVE, "set:degree", "The values of degree are"),
        ("print(1)", "set:rows=500", "has no panel before it"),
    ],
)
def test_a_tag_that_cannot_be_obeyed_is_refused(tmp_path, source, tag, said):
    cells = [code("slide", source), words("fragment", "a", tag)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
    with pytest.raises(InputError, match=f"In a.ipynb, the tag {tag} .*{said}|{said}"):
        list(panel_cells(tmp_path / "a.ipynb"))


def settings_in(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "a.ipynb")
    return [cell.panel.settings for cell in panel_cells(folder / "a.ipynb")]


def test_a_tag_on_a_panels_own_cell_moves_it(tmp_path):
    (settings,) = settings_in(tmp_path, code("slide", CURVE, tags=["set:rows=500"]))
    assert (settings["degree"], settings["rows"]) == (12, 500)


def test_a_tag_never_passes_over_a_panel_that_is_not_live_to_move_an_earlier_one(tmp_path):
    cells = code("slide", CURVE), code("slide", "curve_panel()", STILL)
    with pytest.raises(InputError, match="no panel before it to move. .* must import it"):
        settings_in(tmp_path, *cells, words("fragment", "a", "set:rows=500"))


@pytest.mark.parametrize("slip", [".set(row=500)", ".set(rows=501)"])
def test_a_panels_cell_that_fails_is_named(tmp_path, slip):
    with pytest.raises(InputError, match="In a.ipynb, the cell of overfitting.curve_panel fails"):
        settings_in(tmp_path, code("slide", CURVE + slip))


@pytest.mark.parametrize("tag", ["Vote", "answer=B", "answer:2", "answer:F", "Set:a=1", "set a=1"])
def test_a_misspelt_tag_is_refused(tag):
    with pytest.raises(InputError, match=f"on slide 2, the tag {tag} is not understood"):
        slides(words("slide", "a"), words("slide", "b", tag))


def test_any_cell_makes_its_slide_a_vote_and_others_tags_are_left_alone():
    cells = words("slide", "a", "set-up", "answers"), words("-", "b", "vote", "answer: b")
    vote, plain = slides(*cells, words("slide", "c"))
    assert vote.is_vote and vote.steps[0].answer == "B" and not plain.is_vote


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        ([], "a cell has not been run"),
        ([new_output("error", ename="E", evalue="x", traceback=[])], "a cell shows an error"),
        ([STILL], "a panel is only a picture"),
    ],
)
def test_a_cell_that_would_disappoint_in_the_lecture_is_reported(capsys, outputs, said):
    cell = code("slide", "draw()", *outputs)
    slides(picture("slide", "fine"), code("skip", "import a"), code("-", ""), cell)
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith(f"In {FIRST.name}, on slide 2, {said}")
    slides(cell, panels={(FIRST.stem, cell.id): "live"})
    assert not capsys.readouterr().out


def test_each_demo_is_a_vote_whose_answer_moves_its_panel():
    path, notebook = NOTEBOOKS / "lecture_demos.ipynb", read("lecture_demos")
    panels = {(path.stem, c.cell_id): str(c.panel.settings) for c in panel_cells(path)}
    links = Links(Contents(OURS, FILES), None)
    _, *votes = lecture.slides_of(read("lecture_demos"), path, panels, links)
    assert len(votes) == sum(cell.cell_type == "code" for cell in notebook.cells)
    for vote in votes:
        asked, answered = vote.steps
        assert vote.is_vote and not (asked.answer or asked.caption)
        assert f"<span><b>{answered.answer}.</b>" in asked.top
        assert f"<p><strong>{answered.answer}.</strong>" in answered.caption
        assert asked.picture and asked.picture != answered.picture


def test_a_unit_gets_our_lectures_on_its_lessons_and_never_an_unlisted_file(tmp_path):
    assert list(unit(tmp_path, "lessons = [1, 2]", **{FIRST.stem: []}).lectures) == [FIRST]
    assert not unit(tmp_path, "lessons = [1, 3]").lectures
    assert not unit(tmp_path, "lessons = [1, 2]\nlectures = []").lectures
    listed = unit(tmp_path, f'lessons = [7]\nlectures = ["{FIRST.name}"]')
    assert list(listed.lectures) == [tmp_path / FIRST.name]


@pytest.mark.parametrize("entry", ['"../a.ipynb"', '"a"', "1", '"a/b.ipynb"', "{notebook = 1}"])
def test_a_lecture_is_named_as_a_notebook_beside_the_course_file(tmp_path, entry):
    with pytest.raises(InputError, match="`lectures`: Put each beside the course file"):
        unit(tmp_path, f"lessons = [1]\nlectures = [{entry}]")


def test_a_missing_lecture_stops_the_site_and_one_with_no_slide_says_so(tmp_path, capsys):
    lines = 'lessons = [1]\nbeside = []\nlectures = ["mine.ipynb"]'
    with pytest.raises(InputError, match="`lectures`: There is no file .*mine.ipynb"):
        Contents(unit(tmp_path, lines), tmp_path / "root").gather()
    contents = Contents(unit(tmp_path, lines, mine=[new_markdown_cell("a")]), tmp_path / "root")
    contents.gather()
    assert lecture.decks_of(contents, tmp_path, {}) == {}
    assert "mine.ipynb makes no deck" in capsys.readouterr().out


@pytest.mark.parametrize("teacher", [False, True])
def test_only_a_teachers_edition_has_the_notes(tmp_path, teacher):
    cells = [words("slide", "# Mine"), words("notes", "private")]
    course = unit(tmp_path, 'lessons = [1]\nlectures = ["mine.ipynb"]', mine=cells)
    Contents(course, tmp_path / "root", teacher).gather()
    assert ("private" in (tmp_path / "root/notebooks/mine.ipynb").read_text()) == teacher
    assert (f"notebooks/{FIRST.name}" in package_files(teacher)) == teacher
    names = zipfile.ZipFile(BytesIO(packed(course))).namelist()
    assert not [name for name in names if "mine" in name or FIRST.stem in name]
