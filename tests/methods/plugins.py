"""Methods that stand in for installed plug-ins."""

import re
from pathlib import Path

from wsd_desk.methods import registry

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")


def plug_in(monkeypatch, **classes):
    points = dict.fromkeys(classes)
    monkeypatch.setattr(registry, "_plugins", lambda: points)
    monkeypatch.setattr(registry, "_plugin_class", classes.__getitem__)


def kindred():
    """The manual's example that trains and proposes."""
    found = {}
    exec(re.search(r"`kindred.py`:\s+```python\n(.*?)```", PAGE, re.DOTALL)[1], found)
    return found["Kindred"]
