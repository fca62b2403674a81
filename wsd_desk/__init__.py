"""WSD Desk is a tool for biomedical word sense disambiguation and for building gold corpora.

This package gives the whole Python API. Each name loads on first use, and `__init__.pyi` lists them. A
function that is taken from here, or from a module that is, checks its arguments.
"""

import lazy_loader

from wsd_desk.version import __version__ as __version__

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    from types import FunctionType, ModuleType

    from wsd_desk.arguments import CheckedModule, checked

    found = _load(name)
    if isinstance(found, FunctionType):
        found = checked(found)
        found.__module__ = __name__  # where pickle looks for it
    elif isinstance(found, ModuleType):
        found = CheckedModule(found)
    globals()[name] = found
    return found
