"""pytest's side: options, items, fixtures and the terminal.

Every pytest run imports this module, so it imports the working parts only when asked to measure.
"""

import pytest

from pytest_stt.plugin.arguments import asked_to_measure, pytest_addoption
from pytest_stt.plugin.fixtures import (
    _stt_case,
    stt_client,
    stt_mode,
    stt_provider,
    stt_result,
    stt_sample,
)

__all__ = [
    "_stt_case",
    "pytest_addoption",
    "pytest_configure",
    "stt_client",
    "stt_mode",
    "stt_provider",
    "stt_result",
    "stt_sample",
]


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "stt: measures a speech-to-text provider, or tests a result")
    _quiet_pytest_asyncio(config)
    if worker_input := getattr(config, "workerinput", None):
        if "stt" in worker_input:
            from pytest_stt.plugin.distribution import join_run

            join_run(config, *worker_input["stt"])
    elif asked_to_measure(config):
        from pytest_stt.plugin.conductor import Conductor

        config.pluginmanager.register(Conductor(config), "stt-conductor")


def _quiet_pytest_asyncio(config: pytest.Config) -> None:
    """It comes with us, and warns every project that has not set this option."""
    import warnings

    if not config.pluginmanager.hasplugin("asyncio"):
        return
    message = 'The configuration option "asyncio_default_fixture_loop_scope" is unset'
    warnings.filterwarnings("ignore", message=message)
