"""Working out a setting that nobody has chosen yet, so that nobody can tell."""

import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from threading import RLock
from time import monotonic
from unittest.mock import patch

import numpy as np
from IPython.core.getipython import get_ipython

from helpers.progress import Listener

DEAR_SECONDS = 1.0  # longer than a cell should wait for work that may never be wanted


class _TooDear(BaseException):
    """Not an Exception, which the work might catch and report as its result."""


class _Cells:
    """JupyterLab 4.6 has the kernel answer widgets beside a running cell, and not after it."""

    def __init__(self) -> None:
        self.turn, self.running = RLock(), 0
        if shell := get_ipython():
            self.running = 1  # the cell that imports this. Cells can nest, as under %%capture.
            shell.events.register("pre_run_cell", self._starts)
            shell.events.register("post_run_cell", self._ends)

    def _starts(self, _cell: object) -> None:
        with self.turn:
            self.running += 1

    def _ends(self, _result: object) -> None:
        self.running = max(self.running - 1, 0)


_cells = _Cells()


def unnoticed(work: Callable[[Listener], object]) -> None:
    """Do the work if no cell is running, with a listener that stops it once it is dear.

    Nothing is printed or raised, and a model with no seed leaves later cells' random draws alone.
    """

    def stop_if_dear(_done: int, _total: int) -> None:
        if monotonic() - started > DEAR_SECONDS:
            raise _TooDear

    with _cells.turn:
        if _cells.running:
            return
        started, pythons, numpys = monotonic(), random.getstate(), np.random.get_state()
        with suppress(Exception, KeyboardInterrupt, _TooDear), _muted():
            work(stop_if_dear)
        random.setstate(pythons)
        np.random.set_state(numpys)


@contextmanager
def _muted() -> Iterator[None]:
    # The streams are not swapped for others, since the kernel readies them for a cell that arrives.
    shell = get_ipython()
    with (
        patch.object(sys.stdout, "write", len),
        patch.object(sys.stderr, "write", len),
        patch.object(shell.display_pub, "publish") if shell else nullcontext(),
        warnings.catch_warnings(record=True),
    ):
        yield
