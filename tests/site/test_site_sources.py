"""From the notebooks and docs to what the pages and slides hold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course import FILES, NOTEBOOKS, OURS
from helpers.exercises import Exercise
from helpers.tools.site.cells import for_the_web
from helpers.tools.site.contents import Contents
from helpers.tools.site.links import Links, slug
from helpers.tools.site.pages import glossary_with_headings
from tests.notebook_files import read

LESSON, DOC = NOTEBOOKS / "01_overfitting.ipynb", FILES / "docs" / "setup.md"
ALL = Contents(OURS, FILES, teacher=True)


@pytest.mark.parametrize(
    ("source", "written", "shown"),
    [
        (LESSON, "[a](glossary.ipynb)", "[a](glossary.html)"),
        (LESSON, "[a](glossary.ipynb#Is-it,-(so)%3F)", "[a](glossary.html#is-it-so)"),
        (LESSON, "[`a[0]`\nb](../docs/weka.md)", "[`a[0]`\nb](manual/weka.html)"),
        (DOC, "[a](../notebooks/glossary.ipynb)", "[a](../glossary.html)"),
        (DOC, "[a](../README.md) [b](#colab)", "[a](about.html) [b](setup.html#colab)"),
        (DOC, "[a](../LICENSE)", "[a](../files/LICENSE)"),
        (DOC, "[a](../tests/not-carried.txt)", "a"),
        (DOC, "![a](panel.png)", "![a](../files/docs/panel.png)"),
        (LESSON, '<a href="glossary.ipynb#It&#x27;s">a</a>', '<a href="glossary.html#its">a</a>'),
        (DOC, '<a href="https://example.org/b.md?c&amp;d">a</a>', None),
        (DOC, "[a](https://example.org/b.md)", None),
        (DOC, "`rules[0](x)`\n\n```python\nrules[0](y)  # `\n```", None),
    ],
)
def test_links_are_mended(tmp_path, source, written, shown):
    assert Links(ALL, tmp_path).mended(written, source) == (shown or written)


def test_a_linked_file_travels_with_the_site(tmp_path):
    Links(ALL, tmp_path).mended("[a](../LICENSE)", DOC)
    assert (tmp_path / "files/LICENSE").read_bytes() == (FILES / "LICENSE").read_bytes()


@given(st.text("aBé1 -?:,'·"))
def test_jupyterlabs_anchor_leads_to_its_heading(heading):
    assert slug(heading.replace(" ", "-")) == slug(heading) == slug(slug(heading))


def test_only_the_teachers_edition_has_the_teachers_and_the_maintainers_pages():
    learners = Contents(OURS, FILES).sections()["Manual"]
    private = {f"manual/{name}" for name in ("teaching", "cases", "marking", "writing", "site")}
    assert "manual/setup" in learners and not private.intersection(learners)
    assert private < set(ALL.sections()["Manual"])


def test_a_panel_hides_its_call_and_no_other_code(tmp_path):
    call = "from helpers.panels.k_fold import fold_map_panel\n\nfold_map_panel()"
    printed = new_output("stream", text="kept")
    cells = [
        new_code_cell(call, id="bare"),
        new_code_cell(f"model = Tree()\n{call}", id="own"),
        new_code_cell("print('kept')", outputs=[printed]),
        new_markdown_cell("<details><summary>A.</summary>\n\n**Right.** Yes.\n</details>"),
    ]
    cells.append(new_markdown_cell("Press Shift + Enter.", metadata={"tags": ["notebook-only"]}))
    panels = {("x", "bare"): "<figure>", ("x", "own"): "<figure>"}
    bare, own, plain, quiz = for_the_web(
        new_notebook(cells=cells), tmp_path / "x.ipynb", panels, Links(ALL, tmp_path), {}
    ).cells
    assert "remove-input" in bare.metadata.tags and "remove-input" not in own.metadata.tags
    assert own.outputs[0].data["text/html"] == "<figure>" and plain.outputs == [printed]
    assert quiz.source.startswith('<details class="option right">')


def double(number):
    return 2 * number


def test_an_instructors_exercise_gets_its_help_as_text_even_if_its_cell_was_never_run(tmp_path):
    own = Exercise("A1", double, lambda: [(1,)], hints=("Is <b> over `a`?\n\n$1 or $2",))
    cells = [new_code_cell('check("A1", double)'), new_code_cell('check("graded", double)')]
    _, shown, _ = for_the_web(
        new_notebook(cells=cells), tmp_path / "x.ipynb", {}, Links(ALL, tmp_path), {"A1": own}
    ).cells
    assert "<p>Is &lt;b&gt; over <code>a</code>? $1 or $2</p>" in shown.source
    assert "def double(number):\n    return 2 * number\n" in shown.source


def test_every_row_of_the_glossary_gets_a_heading():
    table = "\n".join(cell.source for cell in read("glossary").cells)
    page = "\n" + "\n".join(glossary_with_headings(OURS))
    assert page.count("\n### ") == table.count("\n|") - 2 and "\n|" not in page
    assert "See [*ROC AUC*](#roc-auc)." in page
