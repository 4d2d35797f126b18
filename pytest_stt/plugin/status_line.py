"""Live progress: a line under pytest's own on a terminal, and now and then in a log."""

import os
import threading
from collections.abc import Callable

import pytest

from pytest_stt.report.formatting import terminal_width

_FIRST_DRAW, _REDRAW = 2.0, 0.5
_FIRST_LOG, _LOG = 10.0, 30.0
# Make room for a line below, save the cursor, write that line, and go back.
_DRAW = "\x1bD\x1bM\x1b7\x1b[1E{}\x1b[K\x1b8"
_ERASE_BELOW = "\x1b[J"


class StatusLine:
    def __init__(self, reporter: pytest.TerminalReporter, text: Callable[[], str | None]) -> None:
        self._reporter, self._text = reporter, text
        self._live = bool(reporter.isatty) and os.environ.get("TERM") != "dumb"
        self._drawn = False
        self._stopped = threading.Event()
        self._writing = threading.Lock()
        threading.Thread(target=self._show, daemon=True).start()

    def erase(self) -> None:
        with self._writing:
            if self._drawn:
                self._reporter._tw._file.write(_ERASE_BELOW)
                self._drawn = False

    def stop(self) -> None:
        self._stopped.set()
        self.erase()

    def _show(self) -> None:
        pause = _FIRST_DRAW if self._live else _FIRST_LOG
        while not self._stopped.wait(pause) and (text := self._text()):
            pause = _REDRAW if self._live else _LOG
            with self._writing:
                if self._stopped.is_set():
                    return
                if self._live:
                    # Past the reporter, which would count these codes as columns of its line.
                    self._reporter._tw._file.write(_DRAW.format(text[: terminal_width() - 1]))
                    self._drawn = True
                else:
                    self._reporter.write(f"\n{text}\n")
                self._reporter.flush()
        self.erase()
