"""One module a vendor. Every `Server` in them that names its profiles joins the contract suite."""

import importlib
import pkgutil

from tests.vendors.loopback import Server


def all_servers():
    modules = [
        importlib.import_module(f"{__name__}.{module.name}")
        for module in pkgutil.iter_modules(__path__)
    ]
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Server)
        and value.__module__ == module.__name__
        and value.profiles
    ]
