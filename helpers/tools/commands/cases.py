"""`heldout cases`: setting a graded assignment."""

import argparse
import re
import secrets
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from helpers.cases.challenge import LEVELS
from helpers.cases.fairness import ensure_fair
from helpers.cases.graded import TABLE_FILE, packed
from helpers.errors import InputError
from helpers.tables import read_table
from helpers.text.wording import counted, listed
from helpers.tools.copies.folder import create
from helpers.tools.marking.handouts import handout, is_handout_of, newcomers
from helpers.tools.marking.keys import Key
from helpers.tools.marking.roster import read_roster
from helpers.tools.marking.terminal import as_text
from helpers.tools.site.downloads import site_address

_SETTINGS = "level", "cases", "timeout", "target", "groups", "time", "data"


def run(arguments: list[str]) -> None:
    options = _options(arguments)
    path = options.name.with_name(options.name.name.removesuffix(".zip") + ".zip")
    if path.resolve() == options.key.resolve():
        raise InputError("Give the key and the hand-out different names.")
    people = read_roster(options.roster).people
    if options.data:
        options.data = packed(read_table(options.data).rename(columns=str))
    key = _kept_key(options, path) if options.key.exists() else _new_key(options, path)
    key.url = site_address(options.url) if options.url else key.url
    is_new, added = not key.recipients, newcomers(key, people)
    key.recipients += added
    content = handout(key)
    _replace(options.key, key.text().encode(), 0o600)
    _replace(path, content, 0o644)
    lines = [
        f"Wrote {path}, with {counted(key.cases, 'case')} for each of "
        f"{counted(len(key.recipients), 'learner')}. Give this one file to the whole class."
    ]
    if key.source:
        classes = key.source.target.classes
        kind = f"{len(classes)} classes" if classes else "numbers"
        lines += [f"'{key.target}' holds {kind}. {len(key.source.hidden):,} rows are the truth."]
    if is_new:
        lines += [f"Keep {options.key} safe and private: nothing can be marked without it."]
    else:
        names = listed(recipient.name for recipient in added) or "nobody"
        lines += [f"Added: {names}. The others' cases are unchanged."]
    print(as_text(lines))


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "heldout cases",
        description="Make one hand-out for the class, in which each learner has cases of their "
        "own. For a latecomer, add them to the roster and run the same command again.",
        epilog="To mark the work: heldout check SUBMISSIONS --key FILE --roster ROSTER",
    )
    add = parser.add_argument
    add_file = partial(add, type=lambda name: Path(name).expanduser(), metavar="FILE")
    add_file("roster", metavar="ROSTER", help="a platform's export, or any list of the class")
    add_file("name", metavar="NAME", help="the hand-out is written as NAME.zip")
    add_file("--key", required=True, help="made if missing; keep it private")
    add("--level", type=int, choices=LEVELS, help="as in practice_cases (default: 2)")
    add(
        "--cases",
        type=int,
        choices=range(1, 7),
        help="for each learner (default: 3; with --data, 1)",
    )
    add("--timeout", type=int, metavar="SECONDS", help="the most for one cell (default: 60)")
    add("--url", metavar="ADDRESS", help="your course site, from which Colab installs the course")
    add("--again", action="store_true", help="write this key's hand-out again, if it was lost")
    add_file("--data", help="your own table, in place of simulated ones")
    add("--target", metavar="COLUMN", help="its column to predict")
    add("--groups", metavar="COLUMN", help="its column whose values will be new in use")
    add("--time", metavar="COLUMN", help="its column of dates, if the model is for later rows")
    options = parser.parse_args(arguments)
    if not re.fullmatch(r"\w[\w .-]{0,99}", options.name.name):
        parser.error("NAME may hold only letters, digits, spaces, dots, hyphens and underscores")
    if options.timeout is not None and options.timeout < 1:
        parser.error("--timeout must be at least 1 second")
    return options


def _new_key(options: argparse.Namespace, path: Path) -> Key:
    if path.exists() or options.again or any(options.name.glob(f"*/{TABLE_FILE}")):
        raise InputError(
            f"There is no key {options.key}, and a new one could not mark {options.name}. Name "
            "the key that it was made with. If that is lost, set a new assignment under a new name."
        )
    given = {name: value for name in _SETTINGS if (value := getattr(options, name)) is not None}
    is_own = {"target", "groups", "time", "data"} & given.keys()
    if is_own and (not {"data", "target"} <= is_own or "level" in given):
        raise InputError("For your own table, give --data and --target, and no --level.")
    defaults: dict[str, Any] = {"cases": 1 if options.data else 3, "timeout": 60}
    key = Key(secrets.token_hex(32), path.stem, **defaults | given)
    if key.source:
        ensure_fair(key.source)
    return key


def _kept_key(options: argparse.Namespace, path: Path) -> Key:
    key, another = Key.read(options.key), "For a new assignment, give new names for both."
    if not key.name:
        raise InputError(
            f"{options.key} is for a hand-out with a folder for each learner. It still marks that "
            f"work, but makes no more cases. {another} A latecomer needs a new assignment too."
        )
    if not (is_handout_of(key, path) if path.exists() else options.again):
        raise InputError(
            f"{options.key} is the key of {key.name}.zip, and {path} is not that file. {another} "
            "If the hand-out was lost, --again writes the same cases again."
        )
    for name in _SETTINGS:
        if getattr(options, name) not in (None, kept := getattr(key, name)):
            was = f"--{name} {kept}" if kept and name != "data" else f"a different --{name}"
            raise InputError(f"{key.name}.zip was set with {was}. Leave that option out. {another}")
    return key


def _replace(path: Path, content: bytes, mode: int) -> None:
    """In one step, so that a full disk cannot leave half a key."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=path.parent) as private:
        create(draft := Path(private, path.name), content, durable=True)
        draft.chmod(mode)
        draft.replace(path)
