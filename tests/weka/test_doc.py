import re
from pathlib import Path

from helpers import load

PAGE = (Path(__file__).parents[2] / "docs" / "weka.md").read_text(encoding="utf-8")


def test_every_line_of_python_runs(capsys):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(block, names)
    assert "0.2467" in capsys.readouterr().out

    # The reader supplies a file and a test set.
    names["read_table"] = lambda path: load("credit")
    names["X_test"], names["y_test"] = names["X"][:100], names["y"][:100]
    lines = re.findall(r"^\| [^|]+ \| `([^`]+)` \|$", PAGE, re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        exec(line, names)
    assert "Number of leaves: 103" in capsys.readouterr().out
