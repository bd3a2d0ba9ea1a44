"""Graded cases, from the roster to the gradebook."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import nbformat
import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from helpers.cases import open_case, open_cases
from helpers.cases.graded import packed, unpacked
from helpers.cli import main
from helpers.errors import InputError
from helpers.tools.marking.keys import Key, table_file
from tests.marking.submissions import lay_out, notebook_of, zipped

P, F, N, LOOK = "passed", "failed", "not attempted", "needs a look"
SECOND_RELEASE = Path(__file__).with_name("cases_of_second_release.zip")
SOUND = """
from sklearn.naive_bayes import GaussianNB
from helpers import evaluate

X, y = case.table.drop(columns=case.target), case.table[case.target]
result, model = evaluate(GaussianNB(), X, y, cv=5), GaussianNB().fit(X, y)
score, interval, baseline = result.metrics["accuracy"], result.interval, result.baseline["accuracy"]
found = ["sorted"] * y.is_monotonic_increasing + ["no signal"] * int(score < baseline + 0.06)
"""
HAND_IN = """case.hand_in(
    model, metric=result.headline, score=score, interval=interval, baseline=baseline, found=found,
    reasoning="I <b>shuffled</b>.",
)"""
BLANK = "case.hand_in(..., metric=..., score=..., interval=(..., ...), baseline=..., found=[...])"
ONE_EASY = "--level", "1", "--cases", "1", "--timeout", "10"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secrets = (f"{n:064}" for n in range(100))
    monkeypatch.setattr("secrets.token_hex", lambda _: next(secrets))


def hand_out(people, *options, name="week3", key="key"):
    """`people` are IDs, or a table."""
    table = people if isinstance(people, pd.DataFrame) else pd.DataFrame({"ID": people})
    table.to_csv("roster.csv", index=False)
    status = main(["cases", "roster.csv", name, "--key", key, *options])
    if not status:
        ZipFile(f"{name}.zip").extractall()
    return status


def cases_for(learner_id, name="week3", key="key"):
    return open_cases(f"{name}.tables", learner_id, assignment=Key.read(Path(key)).assignment)


def worked(learner_id, *cells, name="week3"):
    opening = next(c.source for c in nbformat.read(f"{name}.ipynb", 4).cells if "MY_ID" in c.source)
    opening = opening.replace('MY_ID = ""', f'MY_ID = "{learner_id}"') + "\ncase = case_1"
    return notebook_of(opening, *(cells or (SOUND, HAND_IN)))


def marked(files, *options):
    lay_out(Path(), {"class.zip": zipped(files)})
    command = ["check", "class.zip", "--key", "key", "--csv", "marks.csv", "--timeout", "10"]
    assert main([*command, *options]) == 0
    rows = pd.read_csv("marks.csv").groupby("learner")
    return rows["status"].agg(list).to_dict(), rows["feedback"].agg(" ".join)


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_class_gets_one_file_with_no_secret_no_faults_and_no_roster():
    people = pd.DataFrame(
        {
            "Name": ["Wang, Wei", "Wang, Wei", "Zoë Ng"],
            "Student ID": ["0071001", "s71002", "s71003"],
            "Email": ["wei@example.org", "ww@example.org", "zoe@example.org"],
        }
    )
    assert hand_out(people, "--url", "https://example.org/ml") == 0
    key, tables = Key.read(Path("key")), ZipFile("week3.tables")
    assert ZipFile("week3.zip").namelist() == ["week3.ipynb", "week3.tables"]
    assert Path("key").stat().st_mode & 0o077 == 0
    notebook = nbformat.read("week3.ipynb", 4)
    nbformat.validate(notebook)
    text = "".join(cell.source for cell in notebook.cells)
    assert "https://example.org/ml/install.txt" in notebook.cells[0].source
    assert "60 seconds" in text and "scikit-learn" in text and text.count(".hand_in(") == 3
    inside = "".join(tables.read(name).decode() for name in tables.namelist())
    hidden = [case for recipient in key.recipients for case in key.cases_of(recipient)]
    for secret in key.secret, "Wang", "s7100", "example.org", *(str(x.number) for x in hidden):
        assert secret not in inside + text.replace("//example.org", "")
    assert not any(trait in inside for x in hidden for trait in x.traits - {"time"})
    assert len({table_file(case.table) for case in hidden}) == 9
    first = cases_for("71001")
    assert [x.brief for x in first] == [x.brief for x in cases_for(" WEI@example.org")]
    (own,) = (x for x in key.recipients if x.ids[0] == "0071001")
    for opened, case in zip(first, key.cases_of(own), strict=True):
        pd.testing.assert_frame_equal(opened.table, case.table, check_dtype=False)


@pytest.mark.slow
def test_everyone_has_the_same_mix_in_an_order_of_their_own():
    hand_out([f"s{n}" for n in range(6)])
    key = Key.read(Path("key"))
    kinds = [tuple(case.kind for case in key.cases_of(x)) for x in key.recipients]
    assert len({tuple(sorted(own)) for own in kinds}) == 1 < len(set(kinds))


def test_a_learner_is_told_why_the_cases_do_not_open():
    hand_out(["s1"], *ONE_EASY)
    hand_out(["s1"], *ONE_EASY, name="week4", key="key4")
    Path("cut.tables").write_bytes(Path("week3.tables").read_bytes()[:500])
    for learner_id, name, cause in [
        ("", "week3", "Write your ID"),
        ("s2", "week3", "no cases for the ID 's2'"),
        ("s1", "week4", "another assignment"),
        ("s1", "lost", "upload it"),
        ("s1", "cut", "damaged"),
    ]:
        with pytest.raises(InputError, match=cause):
            cases_for(learner_id, name)


@pytest.mark.slow
def test_a_latecomer_gets_the_keys_settings_and_nobody_loses_their_cases(capsys):
    hand_out(["ann", "bo"], *ONE_EASY)
    (before,) = cases_for("ann")
    assert hand_out(["cy", "bo"]) == 0 and "Added: 'cy'" in capsys.readouterr().out
    (after,), (late,) = cases_for("ann"), cases_for("cy")
    assert after.table.equals(before.table) and late.table.shape[1] == 6  # as at level 1
    Path("week3.zip").unlink()
    assert hand_out(["cy"], "--again") == 0 and cases_for("ann")[0].table.equals(before.table)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("week4 --key key", "is the key of week3.zip"),  # last week's key
        ("week3 --key kye", "no key kye"),  # mistyped, or lost
        ("week4 --key kye --again", "no key kye"),
        ("week3 --key key --level 2", "set with --level 1"),
        ("week3 --key roster.csv", "not a key"),
        ("roster --key key --again", "is not that file"),
        ("week4 --key week4.zip", "different names"),
        ("week4 --key new --target y", "give --data and --target"),
    ],
)
def test_a_slip_with_the_key_is_caught_before_anything_is_written(arguments, cause, capsys):
    hand_out(["ann"], *ONE_EASY)
    before = lay_out(Path(), {"roster.zip": "someone's own file"}) and files_here()
    assert main(["cases", "roster.csv", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err and files_here() == before


@pytest.mark.slow
def test_a_full_disk_leaves_the_key_as_it_was_and_no_part_of_a_new_one(capsys):
    resource = pytest.importorskip("resource")
    hand_out(["ann"], *ONE_EASY)
    before, limits = files_here(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        status = main(["cases", "roster.csv", "week3", "--key", "key"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 2 and "too large" in capsys.readouterr().err
    assert files_here() == before


@pytest.mark.slow
def test_a_notebook_that_changes_folder_before_it_opens_its_cases_is_marked():
    hand_out(["ann"], *ONE_EASY)
    notebook = worked("ann").replace("MY_ID = ", "import os; os.chdir('..')\\nMY_ID = ", 1)
    statuses, _ = marked({"ann/a.ipynb": notebook})
    assert statuses == {"ann": [P, P]}


def test_the_wrong_key_or_none_marks_nobody(capsys):
    hand_out(["ann"], *ONE_EASY)
    hand_out(["ann"], *ONE_EASY, name="week4", key="other")
    lay_out(Path(), {"in/ann/a.ipynb": worked("ann")})
    for options, cause in [
        (["--key", "other"], "made with that key"),
        (["--key", "lost"], "no key lost"),
        ([], "instructor's --key"),
    ]:
        assert main(["check", "in", *options]) == 2 and cause in capsys.readouterr().err


def test_tables_that_the_key_no_longer_makes_are_nobodys_zero(capsys):
    hand_out(["ann"], *ONE_EASY)
    Path("key").write_text(Path("key").read_text().replace('"level": 1', '"level": 2'))
    statuses, said = marked({"ann/a.ipynb": worked("ann")})
    assert statuses == {"ann": [LOOK, LOOK]} and "no longer makes" in said["ann"]
    assert hand_out(["ann", "bo"]) == 2 and "no longer makes" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(5))
def test_any_table_reads_back_as_it_was(seed):
    random = np.random.default_rng(seed)
    words = ["NA", "007", "a,b", 'say "x"', "two\nlines", "é", " padded ", None]
    table = pd.DataFrame(
        {
            "text": pd.Series(random.choice(words, 30)).astype("str"),
            "whole": random.integers(-(10**15), 10**15, 30),
            "gaps, too": np.where(random.random(30) < 0.2, np.nan, random.normal(size=30)),
            "when": pd.to_datetime(random.integers(0, 10**9, 30), unit="s"),
        }
    )
    again = unpacked(**json.loads(json.dumps(packed(table))))
    pd.testing.assert_frame_equal(again, table, check_dtype=False, check_exact=True)


def test_typed_numbers_are_warned_of_before_they_are_submitted(capsys):
    hand_out(["ann"], *ONE_EASY)
    names = {"case": cases_for("ann")[0]}
    exec(SOUND + HAND_IN, names)
    assert re.search("^Ready to submit", capsys.readouterr().out, re.MULTILINE)
    exec(HAND_IN, names | {"score": 0.7, "interval": (0.66, 0.74)})
    assert "typed" in capsys.readouterr().out


def test_a_key_of_the_second_release_makes_the_tables_that_were_handed_out(capsys, monkeypatch):
    ZipFile(SECOND_RELEASE).extractall()
    assert hand_out(["late"], name="out") == 2 and "still marks" in capsys.readouterr().err
    assert hand_out(["late"], name="out", key="kye") == 2 and not Path("kye").exists()
    key = Key.read(Path("key"))
    for folder in list(Path("out").resolve().iterdir()):
        monkeypatch.chdir(folder)
        (case,) = key.cases_of(key.ticket_in(nbformat.read("case.ipynb", 4).cells[1].source))
        assert table_file(case.table) == Path("case.csv").read_bytes()
        opened = open_case(target=case.target, ticket="")
        assert opened.table.equals(read_table("case.csv"))
        pd.testing.assert_frame_equal(unpacked(**packed(case.table)), opened.table)


@pytest.mark.slow
def test_hand_outs_of_the_second_release_are_marked():
    ZipFile(SECOND_RELEASE).extractall()
    work = """
import pandas as pd
from sklearn.linear_model import LinearRegression
from helpers import evaluate

table = pd.read_csv("case.csv")
X, y = table[["Income", "Borrowed", "Debt ratio", "Bureau score"]], table["Margin"]
result, model, found = evaluate(LinearRegression(), X, y), LinearRegression().fit(X, y), []
score, interval, baseline = result.metrics["mae"], result.interval, result.baseline["mae"]
"""
    amys = nbformat.read("out/Amy_Lee/case.ipynb", 4)
    amys.cells[3].source, amys.cells[5].source = work, re.sub("reasoning=.*", "", HAND_IN)
    files = {
        "leeamy_1_9001_case.ipynb": nbformat.writes(amys),
        "leemay_2_9002_case.ipynb": nbformat.writes(amys),
        "ngzoe_3_9003_case.ipynb": next(Path("out").glob("Zo*/case.ipynb")).read_text(),
    }
    statuses, said = marked(files, "--gradebook", "g.csv")
    assert statuses == {"leeamy_1": [P, P], "leemay_2": [F, F], "ngzoe_3": [N, N]}
    assert "another learner's" in said["leemay_2"]
    assert pd.read_csv("g.csv", index_col="learner").loc["leeamy_1", "case"] == 2


def test_cases_count_only_for_the_learner_whose_they_are():
    hand_out(["s1001", "s1002", "s1003", "s1004"], *ONE_EASY)
    hand_out(["s1003"], *ONE_EASY, name="week2", key="old")
    blank = {
        "s1002/a.ipynb": worked("s1001", BLANK),
        "s1003/a.ipynb": worked("s1003", BLANK, name="week2"),
        "anon1/a.ipynb": worked("s1004", BLANK),
        "anon2/a.ipynb": worked("s1004", BLANK),
        "anon3/a.ipynb": worked("s9", BLANK),
    }
    statuses, said = marked(blank)
    assert statuses.pop("s1002") == [F, F] and "another learner's" in said["s1002"]
    assert set(map(tuple, statuses.values())) == {(LOOK, LOOK)}


@pytest.mark.slow
def test_right_work_earns_its_marks_whatever_is_beside_it():
    names = "draft", "weeks", "order", "slow", "magic", "codes", "guess", "error"
    hand_out(names, "--level", "1", "--cases", "1", "--timeout", "4")
    hand_out(names, *ONE_EASY, name="week2", key="old")
    coded = SOUND.replace(
        "GaussianNB().fit(X, y)", "GaussianNB().fit(X, y[::-1].factorize()[0][::-1])"
    )
    files = {
        "draft/final.ipynb": worked("draft"),
        "draft/draft.ipynb": worked("draft", SOUND, "# notes\n" * 200, BLANK),
        "weeks/a.ipynb": worked("weeks"),
        "weeks/b.ipynb": worked("weeks", SOUND, HAND_IN, "# notes\n" * 200, name="week2"),
        "order/a.ipynb": worked("", SOUND, HAND_IN, BLANK),
        "slow/a.ipynb": worked("slow", "import time\ntime.sleep(99)", SOUND, HAND_IN),
        "magic/a.ipynb": worked("magic", f"import not_installed{SOUND}", f"%%capture\n{HAND_IN}"),
        "codes/a.ipynb": worked("codes", coded, HAND_IN),
        "guess/a.ipynb": worked("guess"),
        "guess/b.ipynb": worked("guess", f"{SOUND}found = ['time']", HAND_IN),
        "error/a.ipynb": worked("error", f"{SOUND}model = None", HAND_IN),
    }
    statuses, said = marked(files, "--timeout", "4")
    assert statuses.pop("guess") == [LOOK, LOOK] and "a.ipynb earns 2" in said["guess"]
    assert statuses.pop("error") == [F, F] and "fitted model" in said["error"]
    assert statuses == {name: [P, P] for name in names[:6]}


@pytest.mark.slow
def test_numbers_that_are_true_but_not_from_a_test_earn_nothing():
    hand_out(["typed", "ends", "trained", "forged"], *ONE_EASY)

    def own_numbers(learner_id):
        exec(SOUND, names := {"case": cases_for(learner_id)[0]})
        return float(names["score"]), tuple(map(float, names["interval"]))

    changes = {
        "typed": f"score, interval = {own_numbers('typed')}",
        "ends": f"interval = {own_numbers('ends')[1]}",
        "trained": "from helpers.evaluation import wilson_interval\n"
        "score = model.score(X, y)\ninterval = wilson_interval(score, len(y))",
    }
    files = {f"{n}/a.ipynb": worked(n, SOUND + change, HAND_IN) for n, change in changes.items()}
    sent = {"heldout": {"case": "Case 1", "claim": ["accuracy", 1, 1, 1, 1, []], "values": 3}}
    files["forged/a.ipynb"] = worked("forged", f"display({{}}, metadata={sent}, raw=True)")
    statuses, said = marked(files)
    assert statuses == dict.fromkeys(changes, [F, P]) | {"forged": [LOOK, LOOK]}
    assert "typed score" in said["typed"] and "training rows" in said["trained"]
    assert "typed interval" in said["ends"]


@pytest.mark.slow
def test_an_assignment_goes_to_the_roster_the_feedback_and_the_teachers_page():
    people = pd.DataFrame({"Name": ["Amy Lee", "May Lee", "Bo Ng"], "ID": ["s1", "s2", "s3"]})
    hand_out(people, "--level", "1", "--timeout", "10")
    secret = Key.read(Path("key")).secret
    look = f"""
import gc, os, sys
from pathlib import Path
held = [repr(os.environ), repr(sys.argv), *(p.read_text() for p in Path().iterdir() if p.is_file())]
assert "".join({list(secret)}) not in "".join(held)
assert not [x for x in gc.get_objects() if type(x).__name__ in ("Challenge", "Key")]
assert case.target not in case._rows
"""
    each = [f"case = case_{n}{look}{SOUND}{HAND_IN}" for n in (1, 2, 3)]
    each[2] = each[2].replace("found=found", "found=[*found, 'Target leakage']")
    files = {"s1/a.ipynb": worked("s1", *each), "s2/a.ipynb": worked("s1", *each)}
    outputs = "--gradebook g.csv --feedback pages --summary class.html --roster roster.csv"
    marked(files, *outputs.split())
    # Two cases in full; and a true claim beside one right and one wrong finding.
    np.testing.assert_equal(pd.read_csv("g.csv")["total"].tolist(), [2 + 2 + 1.5, 0, np.nan])
    page = Path("class.html").read_text("utf-8")
    assert "I &lt;b&gt;shuffled" in page and "target leakage" in page
    pages = [path.read_text("utf-8") for path in Path("pages").rglob("*.html")]
    assert max(page.count('<img src="data:image/png') for page in pages) == 3


@pytest.mark.slow
def test_an_assignment_on_the_instructors_own_table():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(900, 2)).round(3), columns=["a", "b"])
    table.assign(y=(table["a"] + random.normal(size=900) > 0) + 1).to_csv("own.csv", index=False)
    assert hand_out(["ann", "bo"], "--data", "own.csv", "--target", "y") == 0
    Path("own.csv").unlink()
    assert hand_out(["ann", "bo", "cy"]) == 0
    statuses, _ = marked({"cy/a.ipynb": worked("cy"), "bo/a.ipynb": worked("bo", BLANK)})
    assert statuses == {"cy": [P], "bo": [N]}


def test_a_copier_is_listed_and_a_namesake_with_no_cases_cannot_use_the_others(capsys):
    people = pd.DataFrame({"Name": ["Wei Wang", "Bo Ng", "Wei Wang"], "ID": ["s1", "s2", "s3"]})
    hand_out(people[:2], *ONE_EASY)
    people.to_csv("roster.csv", index=False)
    files = {f"{own}/a.ipynb": worked("s1", BLANK) for own in people["ID"]}
    statuses, _ = marked(files, "--roster", "roster.csv")
    assert statuses["Wei Wang (s3)"] == [LOOK, LOOK] and statuses["Bo Ng (s2)"] == [F, F]
    assert "another learner's cases (1):\n  Bo Ng (s2)" in capsys.readouterr().out


def test_a_longer_blank_draft_does_not_turn_a_doubt_into_a_zero():
    hand_out(["ann"], *ONE_EASY)
    sent = {"heldout": {"case": "Case 1", "claim": ["accuracy", 1, 1, 1, 1, []], "values": 3}}
    files = {
        "ann/final.ipynb": worked("ann", f"display({{}}, metadata={sent}, raw=True)"),
        "ann/draft.ipynb": worked("ann", "# notes\n" * 200, BLANK),
    }
    assert marked(files, "--roster", "roster.csv")[0] == {"ann": [LOOK, LOOK]}
