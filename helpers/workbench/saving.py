"""Writing a study's files into a folder of their own."""

import csv
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pandas as pd

from helpers.errors import InputError
from helpers.text.spreadsheet import ENCODING, as_text_cell

REPORT_FILE, PREDICTIONS_FILE = "report.html", "predictions.csv"
MODEL_FILE, CODE_FILE, ROWS_FILE = "model.joblib", "evaluation.py", "rows.joblib"
CONTENTS = f"{REPORT_FILE}, {PREDICTIONS_FILE}, {MODEL_FILE}, and {CODE_FILE} with its rows"


@contextmanager
def new_folder(wanted: str | os.PathLike[str]) -> Iterator[Path]:
    """To write in. If that fails it is removed, since half a result would pass for a whole one."""
    try:
        folder = _made_afresh(wanted)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder)
            raise
    except OSError as error:
        raise InputError(
            f"Cannot save in {wanted}: {error.strerror}. Try another folder."
        ) from None


def _made_afresh(wanted: str | os.PathLike[str]) -> Path:
    first = Path(os.path.expanduser(wanted))
    if first.name in ("", ".."):
        first /= "results"
    first.parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = first if number == 1 else first.with_name(f"{first.name}_{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def write_csv(table: pd.DataFrame, path: Path) -> None:
    safe = {
        name: column.map({t: as_text_cell(t) for t in column.unique()})
        for name, column in table.select_dtypes(exclude="number").items()
    }
    table.assign(**safe).to_csv(path, index=False, encoding=ENCODING, quoting=csv.QUOTE_NONNUMERIC)
