"""pytest's side: options, items, fixtures and the terminal.

Every pytest run imports this module, so it imports the working parts only when asked to measure.
"""

import sys
import warnings
from types import ModuleType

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

_libraries: dict[str, ModuleType] = {}


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "stt: measures a speech-to-text provider, or tests a result")
    _quiet_pytest_asyncio(config)
    if worker_input := getattr(config, "workerinput", None):
        if "stt" in worker_input:
            from pytest_stt.plugin.distribution import join_run

            join_run(config, *worker_input["stt"])
    elif asked_to_measure(config):
        _keep_libraries_loaded(config)
        from pytest_stt.plugin.conductor import Conductor

        config.pluginmanager.register(Conductor(config), "stt-conductor")


def _quiet_pytest_asyncio(config: pytest.Config) -> None:
    """It comes with us, and warns every project that has not set this option."""
    if not config.pluginmanager.hasplugin("asyncio"):
        return
    message = 'The configuration option "asyncio_default_fixture_loop_scope" is unset'
    warnings.filterwarnings("ignore", message=message)


def _keep_libraries_loaded(config: pytest.Config) -> None:
    """pytester forgets what an in-process run imported, and numpy can't be imported twice."""
    import site
    import sysconfig
    from pathlib import Path

    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    folders = (*installed, str(Path(__file__).parents[1]))

    def remember() -> None:
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(folders):
                _libraries[name] = module

    sys.modules.update(_libraries | sys.modules)
    config.add_cleanup(remember)
