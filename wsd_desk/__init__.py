"""WSD Desk is a tool for biomedical word sense disambiguation and for building gold corpora.

This package gives the whole Python API. Each name loads on first use, and `__init__.pyi` lists them.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
