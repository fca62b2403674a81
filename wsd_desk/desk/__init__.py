"""This package holds what a user can do, one module a job. `Desk` is an open project."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
