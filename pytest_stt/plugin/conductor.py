"""The part of the plugin that owns the run: in the only pytest process, or xdist's controller."""

import shlex
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pytest

from pytest_stt.errors import SetupError
from pytest_stt.plugin.desk import Desk
from pytest_stt.plugin.distribution import Switchboard
from pytest_stt.plugin.items import Items
from pytest_stt.plugin.settings import read_options
from pytest_stt.plugin.status_line import StatusLine
from pytest_stt.plugin.verdict_reports import log_verdicts
from pytest_stt.report.formatting import printable
from pytest_stt.report.outputs import write_outputs
from pytest_stt.report.terminal import table_lines, verdict_lines
from pytest_stt.results import Results
from pytest_stt.runner.run import Run
from pytest_stt.runner.setup import set_up
from pytest_stt.text_files import shown


class Conductor:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._sends = not any(
            config.getoption(name, False) for name in ("collectonly", "setuponly", "setupplan")
        )
        self._switchboard: Switchboard | None = None
        self._status: StatusLine | None = None
        self._begun = False
        self._results: Results | None = None
        self._unwritten: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session
        with _as_usage_error():
            self._run = Run(set_up(read_options(self._config), sends=self._sends))
        self._config.add_cleanup(self._run.close)
        self._desk = Desk(self._run)
        if self._config.pluginmanager.hasplugin("dsession"):
            self._switchboard = Switchboard(self._desk, self._run.cells)
        else:
            self._config.pluginmanager.register(Items(self._desk, self._run.cells), "stt-items")

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if self._switchboard:
            self._switchboard.connect(node)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self) -> None:
        """All workers collect the same items, so the first one's selection is the run's."""
        self._begin()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self._switchboard is None:
            self._begin()
        ended_early = True
        try:
            outcome = yield
            self._run.wait()
            ended_early = False
            return outcome
        finally:
            if self._begun:
                self._conclude(session, ended_early)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self) -> None:
        if self._status:
            self._status.erase()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._results is None or self._run.folder is None:
            return
        terminalreporter.section("speech-to-text")
        for line in table_lines(self._results):
            terminalreporter.write_line(line)
        for line, passed in verdict_lines(self._results):
            terminalreporter.write_line(line, green=passed is True, red=passed is False)
        for line in (*self._run.notices[:10], *self._unwritten):
            terminalreporter.write_line(printable(line), yellow=True)
        if not self._results.complete:
            command = ["pytest", f"--stt-resume={self._run.info.id}"]
            if keyword := self._config.option.keyword:
                command += ["-k", keyword]
            terminalreporter.write_line(f"to finish: {shlex.join(command)}")
        terminalreporter.write_line(f"run folder: {shown(self._run.folder.path)}")

    def _begin(self) -> None:
        broken = self._session.testsfailed and not self._config.option.continue_on_collection_errors
        if self._begun or broken or not self._sends:
            return
        reporter = self._config.pluginmanager.get_plugin("terminalreporter")
        with _as_usage_error():
            self._run.begin(self._desk.selected, reporter.write_line if reporter else print)
        self._begun = True
        if reporter and self._run.progress:
            # Where output has no descriptor, as in a notebook, there is no progress line.
            with suppress(OSError, ValueError):
                self._status = StatusLine(self._run.progress.line)

    def _conclude(self, session: pytest.Session, ended_early: bool) -> None:
        if self._status:
            self._status.stop()
        run = self._run
        self._results = results = run.finish(may_be_empty=self._config.getoption("lf", False))
        assert run.folder
        embed = bool(run.setup.options.embed_audio)
        for outputs in ({"json": run.folder.results}, run.setup.options.outputs):
            try:
                write_outputs(results, run_folder=run.folder.path, embed_audio=embed, **outputs)
            except SetupError as error:
                self._unwritten.append(str(error))
        # With no item selected, pytest's own exit code says that nothing ran.
        explained = ended_early or bool(session.testsfailed) or not session.testscollected
        log_verdicts(session, results, explained=explained)
        session.testsfailed += bool(self._unwritten)


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise pytest.UsageError("\n".join(map(printable, str(error).split("\n")))) from None
