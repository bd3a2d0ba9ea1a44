"""Tables whose faults are known, because they were put there."""

import numpy as np
import pandas as pd

from helpers.workbench.choices import Choices
from helpers.workbench.survey import Survey

HOSTILE = ["<b>price$_$", "=1+1", "it's \"{x}\"\n'''); 1/0 #\\", "$\\frac{$"]


def mixed(rows=120, seed=0):
    """Numbers and text with gaps, sites of several rows, and days that rows share, unsorted."""
    random = np.random.default_rng(seed)
    size, colour = random.normal(size=rows), random.choice(["red", "grün", "blue"], rows)
    amount = size + (colour == "red") + random.normal(size=rows)
    site = random.integers(0, rows // 4, rows)
    return pd.DataFrame(
        {
            "size": np.where(random.random(rows) < 0.1, np.nan, size.round(4)),
            "weight": random.normal(size=rows).round(4),
            "colour": pd.Series(colour).mask(random.random(rows) < 0.1),
            "site": [f"s{number}" for number in site],
            "day": random.integers(0, rows // 2, rows),
            "amount": amount.round(4),
            "kind": np.where(amount > 0.3, "high", "low"),
        }
    )


def for_task(table, target):
    return table.drop(columns=[name for name in ("amount", "kind") if name != target])


def hostile(rows=80):
    table = mixed(rows)[["size", "colour", "site", "kind"]].set_axis(HOSTILE, axis=1)
    labels = {"high": "=cmd|' /C calc'!A0", "low": "<i>$_$</i>"}
    return table.assign(**{HOSTILE[3]: table[HOSTILE[3]].map(labels)})


def run_code(study, **given):
    """The variables that the study's script leaves behind."""
    exec(study.code, given)
    return given


def walks(rows=240):
    steps = np.random.default_rng(0).normal(size=(rows, 3))
    return pd.DataFrame(steps.cumsum(0), columns=list("aby"))


def look(table, target, task=None, **options):
    choices = Choices(Survey(table, target, task), **options)
    return choices, " ".join([*choices.findings, *choices.left_out])


def asked(choices):
    """Each argument that an answer to any question would set."""
    questions = filter(None, [choices.about_rows, *choices.questions])
    return [item for q in questions for way in q.answers.values() for item in way.items()]
