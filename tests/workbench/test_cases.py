"""The simulated projects, and a small part of `python -m scripts.known_truth.projects`."""

import pandas as pd
import pytest
from scipy import stats

from helpers.cases import KINDS, Case
from helpers.workbench.choices import Choices
from helpers.workbench.survey import Survey
from scripts.known_truth.projects import answered, judged
from tests.workbench.samples import asked

NEVER_ASKED = "clean", "no signal", "look-alike rows", "rare class", "time"


@pytest.mark.parametrize("number", range(len(KINDS)))
def test_a_case_follows_from_its_number_and_its_fresh_rows_are_new(number):
    case, fresh = Case(number), Case(number).fresh(500)
    assert case.table.equals(Case(number).table) and "simulated" in case.brief
    assert fresh.dtypes.equals(case.table.dtypes)
    for name in filter(None, [fresh.columns[0], case.group]):
        assert not set(fresh[name]) & set(case.table[name])
    assert case.time is None or fresh[case.time].min() > case.table[case.time].max()


def test_the_checks_find_what_was_put_there_and_nothing_else():
    for case in map(Case, range(8 * len(KINDS))):
        choices = Choices(Survey(case.table, case.target))
        assert not (asked(choices) and case.kind in NEVER_ASKED), case
        assert choices.time == case.time, case
        # A decoy that is called an ID, or a code that moves the target, is asked about.
        assert choices.group == case.group or (case.group is None and choices.about_rows), case
        assert choices.drop_copies == (case.kind == "pasted copies"), case
        assert case.give_away not in choices.features or choices.questions, case


@pytest.mark.parametrize("number", [2, 4, 7, 10])
def test_the_order_of_the_columns_changes_no_result(number):
    case = Case(number)
    shuffled = case.table.sample(frac=1, axis=1, random_state=1)
    (first, _), (second, _) = answered(case, case.table), answered(case, shuffled)
    assert first.scores.equals(second.scores) and vars(first.choices) == vars(second.choices)


@pytest.mark.slow
def test_the_default_report_holds_the_truth():
    found = pd.DataFrame(map(judged, range(2 * len(KINDS))))
    assert found["held"].sum() >= stats.binom.ppf(0.01, len(found), 0.95)
    assert not found.loc[found["kind"] == "no signal", "better"].any()
