"""Cases from an instructor's own table."""

import numpy as np
import pandas as pd
import pytest

from helpers.cases.fairness import ensure_fair
from helpers.cases.samples import DividedTable, Sample
from helpers.errors import InputError


def table_of(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    return pd.DataFrame(
        {
            "row": np.arange(rows),
            "shop": random.integers(rows // 8, size=rows),
            "day": random.integers(rows // 10, size=rows),
            "x": x,
            "y": x + random.normal(size=rows),
        }
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("group", [None, "shop"])
@pytest.mark.parametrize("time", [None, "day"])
def test_no_learner_gets_a_row_a_group_or_a_day_of_the_truth(seed, group, time):
    source = DividedTable(table_of(2000 + 9000 * seed, seed), "y", group, time, seed)
    samples = [Sample(source, number) for number in range(4)]
    given, (truth, tables) = pd.concat(x.table for x in samples), samples[0].new_rows()
    assert not set(given["row"]) & set(truth["row"])
    assert len({tuple(x.table["row"]) for x in samples}) == 4
    assert not group or not set(given[group]) & set(truth[group])
    assert not time or given[time].max() < truth[time].min()
    assert np.mean([len(x) for x in tables]) == pytest.approx(len(samples[0].table), rel=0.1)
    assert all(f"'{name}'" in samples[0].brief for name in filter(None, ["y", group, time]))


@pytest.mark.parametrize(
    ("table", "columns", "cause"),
    [
        (table_of(799), ("y", None, None), "needs 800 complete rows, and has 799"),
        (table_of(1500), ("y", "shop", "day"), "needs 1,600 complete rows"),
        (table_of(1000).eval("y = row < 50"), ("y", None, None), "needs 1,200 complete rows"),
        (table_of(1000).eval("shop = row % 40"), ("y", "shop", None), "100 different values"),
        (table_of(1000).eval("day = row % 12"), ("y", None, "day"), "60 different values"),
        (table_of(1000).astype({"row": str}), ("row", None, None), "too rare"),
        (table_of(1000).astype({"day": str}), ("y", None, "day"), "is text"),
        (table_of(1000).assign(y=1), ("y", None, None), "that vary"),
        (table_of(1000).assign(x=np.inf), ("y", None, None), "infinite values in 'x'"),
        (table_of(1000), ("Y", None, None), "no column 'Y'"),
        (table_of(1000), ("y", "y", None), "different columns"),
    ],
)
def test_a_table_that_will_not_do_is_refused(table, columns, cause):
    with pytest.raises(InputError, match=cause):
        DividedTable(table, *columns, seed=0)


@pytest.mark.slow
def test_a_table_on_which_sound_work_would_fail_is_refused():
    changing = table_of(900).eval("y = y + 9 * (row > 600)")
    with pytest.raises(InputError, match="would not be fair"):
        ensure_fair(DividedTable(changing, "y", None, "row", 0))
