"""The workbench's controls, moved as a user moves them."""

import json
import os
import warnings
from base64 import b64encode
from functools import partial
from html import escape

import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from helpers import load
from helpers.cases import KINDS, Case
from helpers.panels.bench.picker import OWN_FILE
from helpers.panels.own_data import workbench_panel
from helpers.tables import TARGETS
from helpers.workbench import assess
from helpers.workbench.choices import Choices
from helpers.workbench.survey import Survey
from tests.workbench.samples import HOSTILE, for_task, hostile, mixed, run_code

TABLE = for_task(mixed(), "kind").assign(n=range(120))[["n", *mixed().columns.drop("amount")]]


def run(panel):
    panel.run.click()
    panel.background.wait()
    return panel


def pick(panel, **labels):
    for name, label in labels.items():
        panel.form.menus[name].value = label


def upload(picker, name, content):
    picker.menu.value = OWN_FILE
    data = None if content is None else b64encode(content).decode()
    picker.upload.carrier.value = json.dumps({"name": name, "data": data})


def assert_shows_no_result(panel):
    assert panel.study is None and panel.image.layout.display == "none"
    assert panel.report.value == panel.code.value == ""


@pytest.fixture(scope="module")
def kept():
    """One panel for all, since its process takes seconds to start."""
    return workbench_panel()


@pytest.fixture
def panel(kept):
    kept.form.said = {}
    return kept.set(data=TABLE.copy(), folds=2)


@pytest.mark.parametrize("name", TARGETS)
def test_every_bundled_set_runs_on_its_defaults(panel, name):
    panel.set(data=name)
    if name.startswith("segment"):
        assert panel.run.disabled and "Answer the question" in panel.sentence
        panel.form.questions.children[0].children[1].children[0].click()
    if name == "vowel":
        assert panel.form.menus["group"].value == "speaker"
    study = run(panel).study
    assert study.choices.target == TARGETS[name] and not panel.form.questions.children
    assert escape(study.summary) in panel.caption.value and bytes(panel.image.value) == study.png
    if name == "co2":
        assert study.choices.time == "date"
        assert run_code(study)["result"].scores["score"].equals(study.comparison.scores["score"])


@pytest.mark.parametrize(
    ("labels", "arguments"),
    [
        ({"target": "weight"}, {"target": "weight"}),
        ({"target": "none: find clusters"}, {"target": None}),
        ({"group": "site"}, {"group": "site"}),
        ({"time": "day"}, {"time": "day"}),
        ({"metric": "Recall", "positive": "low"}, {"metric": "recall", "positive": "low"}),
        ({"test": "training set"}, {"test": "training set"}),
        ({"test": "percentage split"}, {"test": "percentage split"}),
    ],
)
def test_a_change_clears_the_result_and_run_gives_that_of_assess(
    panel, labels, arguments, tmp_path
):
    before = run(panel).study
    pick(panel, **labels)
    assert_shows_no_result(panel)
    panel.folder.value = str(tmp_path / "out")
    panel.save.click()
    panel.background.wait()
    assert not list(tmp_path.iterdir())
    expected = assess(TABLE, **{"target": "kind", "folds": 2} | arguments)
    assert run(panel).study.scores.equals(expected.scores)
    assert not expected.scores.equals(before.scores)


def test_the_question_always_has_an_answer_and_each_answer_sets_the_split(panel):
    meeting, menus = panel.form.meeting, panel.form.menus
    assert meeting.answer.value == "New rows like these" and not meeting.doubt.value
    meeting.answer.index = 3
    assert "Choose the group column" in run(panel).sentence and panel.study is None
    pick(panel, group="site")
    assert meeting.answer.index == 3 and "Choose the time column" in panel.sentence
    pick(panel, time="day")
    assert run(panel).sentence.startswith(
        "The model will meet new subjects (new values of 'site') at"
    )
    meeting.answer.index = 2
    assert (panel.form.choices.group, panel.form.choices.time) == (None, "day")
    assert (menus["group"].layout.display, menus["time"].layout.display) == ("none", None)
    panel.set(data=load("vowel").rename(columns={"speaker": "voice"}))
    assert meeting.answer.index == 1 and "only you can know" in meeting.doubt.value
    meeting.answer.index = 0
    assert panel.form.choices.group is None and not meeting.doubt.value
    meeting.answer.index = 1
    assert panel.form.choices.group == "voice"


def test_sliders_and_a_supplied_set(panel):
    panel.form.inputs["folds"].value, panel.form.inputs["seed"].value = 3, 2
    assert run(panel).study.scores.equals(assess(TABLE, "kind", folds=3, seed=2).scores)
    panel.set(test="supplied test set", test_set=TABLE.tail(30))
    assert run(panel).study.scores.equals(assess(TABLE, "kind", test_set=TABLE.tail(30)).scores)


@pytest.mark.parametrize("number", range(len(KINDS)))
def test_whatever_column_comes_last_the_panel_chooses_as_assess_does(panel, number):
    case = Case(number)
    expected = Choices(Survey(case.table, case.target))
    for last in filter(None, [case.group, case.time, case.table.columns[0]]):
        panel.form.said = {}
        panel.set(data=case.table[[*case.table.columns.drop(last), last]])
        pick(panel, target=case.target)
        assert vars(panel.form.choices) == vars(expected)


def test_integer_codes_can_be_treated_as_a_number(panel):
    panel.set(data=TABLE.assign(grade=TABLE["day"] % 3, empty=None))
    assert panel.form.menus["target"].value == "grade" and "as classes" in panel.form.findings.value
    pick(panel, task="a number")
    assert "MAE" in run(panel).sentence and "treated as a number" in panel.form.findings.value


def test_clusters_are_found_in_all_the_columns(panel):
    points = pd.DataFrame(make_blobs(150, 3, random_state=0)[0], columns=list("abc"))
    study = run(panel.set(data=points, target=None, folds=5)).study
    assert study.choices.features == ("a", "b", "c")
    assert study.scores["low"].item() > study.scores["baseline"].item()


def test_columns_and_models_are_chosen_by_hand(panel):
    lists = panel.form.lists
    assert lists.unused.options == ("n",) and "Identifiers" in panel.form.left_out.value
    lists.unused.value = ("n",)
    lists.put_back.click()
    lists.used.value = ("site", "day")
    lists.leave_out.click()
    boxes = panel.form.models.children
    boxes[0].value, boxes[3].value = False, True
    choices = run(panel).study.choices
    assert choices.features == ("n", "size", "weight", "colour")
    assert choices.models == ("Decision tree", "Naive Bayes")
    assert "IN USE" in panel.form.findings.value
    pick(panel, target="size")
    assert lists.unused.options == ("site", "day")


def test_reading_a_file_again_keeps_the_choices_and_the_code_follows(panel, tmp_path):
    path, picker = tmp_path / "a.csv", panel.form.data
    pd.concat([TABLE, TABLE[:30]]).fillna({"size": -999}).to_csv(path, index=False)
    picker.menu.value, picker.path.value = OWN_FILE, f'"{path}"'
    pick(panel, group="site", time="day")
    panel.form.inputs["drop_copies"].value = False
    assert "Read 150 rows" in picker.notes.value and "in &#x27;size" not in picker.notes.value
    picker.overrides["missing"].value = "-999.0; ?"
    picker.read.click()
    study = run(panel).study
    assert (study.choices.group, study.choices.time) == ("site", "day")
    assert len(study.setup.rows) == 150 and run_code(study)["rows"]["size"].hasnans
    upload(picker, "b.csv", TABLE.drop(columns="site").to_csv(index=False).encode())
    assert panel.form.choices.time is None and picker.upload.carrier.value == ""
    assert "b.csv: Read 120 rows" in picker.notes.value


@pytest.mark.parametrize(
    "content, message",
    [(b"", "empty"), (bytes(range(256)), "not text"), (None, "over the upload limit of 7 MB")],
)
def test_a_bad_upload_gets_a_message_and_leaves_no_old_table(panel, content, message):
    run(panel)
    upload(panel.form.data, "a.csv", content)
    assert message in panel.form.data.notes.value and "a.csv" in panel.form.data.notes.value
    assert panel.form.settings.layout.display == "none"
    assert_shows_no_result(panel)
    assert "no table yet" in run(panel).sentence


def test_one_row_gets_a_message(panel):
    upload(panel.form.data, "a.csv", b"size,kind\n1.5,low\n")
    assert "has 1 usable row" in run(panel).sentence


def test_a_column_may_be_called_none(panel):
    panel.set(data=TABLE.rename(columns={"site": "none"}))
    assert panel.form.menus["group"].value == "(none)"
    pick(panel, group="none")
    assert run(panel).study.choices.group == "none"


def test_markup_in_names_is_escaped_everywhere(panel):
    run(panel.set(data=hostile()))
    pages = panel.report, panel.code, panel.form.data.notes
    assert all("&lt;b&gt;price" in page.value and "<b>price" not in page.value for page in pages)
    assert "&lt;b&gt;price" in panel.set(group=HOSTILE[2], time=HOSTILE[0]).form.left_out.value


@pytest.mark.parametrize("how", ["stop", pytest.param("change", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_stopping_ends_the_process_and_leaves_nothing_behind(panel, how):
    filters = list(warnings.filters)
    panel.set(data=for_task(mixed(20_000), "kind"), models="Random forest", folds=20).run.click()
    process = panel.background.process
    assert process.is_alive() and panel.run.disabled and not panel.stop.disabled
    panel.stop.click() if how == "stop" else panel.set(seed=2)
    panel.background.wait()
    assert not process.is_alive() and warnings.filters == filters
    assert panel.sentence.startswith("Stopped" if how == "stop" else "Press Run")
    assert_shows_no_result(panel)
    assert run(panel.set(data=TABLE, models="Naive Bayes")).study


def test_the_chosen_model_is_saved_even_if_a_setting_changes_meanwhile(panel, tmp_path):
    run(panel)
    panel.final.value, panel.folder.value = "Decision tree", str(tmp_path / "out")
    panel.save.click()
    panel.set(seed=2)
    panel.background.wait()
    assert "Saved in" in panel.saved.value and not panel.run.disabled
    assert "holds &#x27;Decision tree" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_fault_or_a_lost_process_is_shown_and_frees_the_buttons(panel, monkeypatch):
    monkeypatch.setattr(panel.form, "setup", lambda: None)
    assert "has a fault. AttributeError" in run(panel).sentence
    assert not panel.run.disabled and panel.stop.disabled
    panel._start(partial(os._exit, 1), panel._show)
    panel.background.wait()
    assert "ended early" in panel.sentence and not panel.run.disabled


def test_a_large_table_waits_for_run():
    small, large = (
        workbench_panel(load("cpu"), folds=2),
        workbench_panel(mixed(5000), keep="amount"),
    )
    small._ipython_display_(), large._ipython_display_()
    assert small.study and large.sentence.startswith("Press Run")
