"""What a user can do, as plain functions and objects: the public Python API.

`Desk` is an open project. The modules beside it hold the rest, one feature each.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk

__all__ = ["Desk"]


def __getattr__(name: str) -> Any:
    # On demand, so that a command which needs no project does not load the project's modules.
    if name == "Desk":
        from wsd_desk.desk.desk import Desk

        return Desk
    raise AttributeError(name)
