"""The cache of frames: drawing those that it lacks, on several cores."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from warnings import catch_warnings, filterwarnings

from joblib import Parallel, cpu_count, delayed
from platformdirs import user_cache_path

from helpers.errors import InputError
from helpers.progress import tracked
from helpers.tools.site import drawing
from helpers.tools.site.drawing import Frame
from helpers.tools.site.fingerprint import Fingerprints, digest
from helpers.tools.site.grids import Grid
from helpers.tools.site.panel_cells import Recipe

_FRAMES_IN_A_BATCH = 60
_MOST_PROCESSES = 4  # each grows to about 1 GB, with what the panels cache
_VERSIONS_KEPT = 3
_TABLE = "CREATE TABLE IF NOT EXISTS frames (settings PRIMARY KEY, sentence, wide, narrow)"

Settings = dict[str, Any]


class FrameCache:
    """One SQLite file for each version of each panel. A build that is stopped loses little."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or user_cache_path("heldout", appauthor=False) / "frames"
        self._fingerprints = Fingerprints()

    def fill(self, grids: Mapping[Recipe, Grid]) -> None:
        batches = [(r, batch) for r, grid in grids.items() for batch in self._lacking(r, grid)]
        total = sum(len(batch) for _, batch in batches)
        with tracked(self._drawn(batches), total, "Drawing the panels") as frames, catch_warnings():
            # joblib renews a process that the panels' caches have filled. No frame is lost by it.
            filterwarnings("ignore", "A worker stopped while")
            for _ in frames:
                pass

    def frames(self, recipe: Recipe, grid: Grid) -> Iterator[tuple[Settings, Frame]]:
        with self._opened(recipe) as store:
            for settings in grid.settings():
                query = "SELECT sentence, wide, narrow FROM frames WHERE settings = ?"
                yield settings, Frame(*store.execute(query, [_key(settings)]).fetchone())

    def _lacking(self, recipe: Recipe, grid: Grid) -> list[list[Settings]]:
        with self._opened(recipe) as store:
            held = {key for (key,) in store.execute("SELECT settings FROM frames")}
        lacking = [settings for settings in grid.settings() if _key(settings) not in held]
        # A slow panel's settings share most of their fits, which two processes would both make.
        size = len(lacking) + 1 if grid.slow else _FRAMES_IN_A_BATCH
        return [lacking[start : start + size] for start in range(0, len(lacking), size)]

    def _drawn(self, batches: list[tuple[Recipe, list[Settings]]]) -> Iterator[Frame]:
        processes = max(1, min(cpu_count(), _MOST_PROCESSES, len(batches) // 2))
        parallel = Parallel(processes, return_as="generator_unordered", batch_size=1)
        for recipe, batch, frames in parallel(delayed(_draw_batch)(*batch) for batch in batches):
            rows = [(_key(settings), *frame) for settings, frame in zip(batch, frames, strict=True)]
            with self._opened(recipe) as store:
                store.executemany("INSERT OR REPLACE INTO frames VALUES (?, ?, ?, ?)", rows)
            yield from frames

    @contextmanager
    def _opened(self, recipe: Recipe) -> Iterator[sqlite3.Connection]:
        version = self._fingerprints.of(f"import {drawing.__name__}\n{recipe.code}")
        file = self.folder / f"{recipe.name}-{digest(recipe.code.encode())}" / f"{version}.sqlite"
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            _forget_old_versions(file.parent)
            with closing(sqlite3.connect(file, timeout=60)) as store, store:
                store.execute(_TABLE)
                yield store
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"Cannot use the cache of frames in {file.parent}: {error}. If it is damaged, "
                "delete that folder, and its frames will be drawn again."
            ) from error


def _draw_batch(
    recipe: Recipe, batch: list[Settings]
) -> tuple[Recipe, list[Settings], list[Frame]]:
    return recipe, batch, drawing.draw(recipe, batch)


def _key(settings: Settings) -> str:
    return json.dumps(settings, sort_keys=True, default=str)


def _forget_old_versions(folder: Path) -> None:
    with suppress(OSError):  # another build may be using one, or removing it
        by_last_use = sorted(folder.glob("*.sqlite"), key=lambda file: file.stat().st_mtime_ns)
        for file in by_last_use[:-_VERSIONS_KEPT]:
            file.unlink()
