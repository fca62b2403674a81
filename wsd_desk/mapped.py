"""Vocabularies and backgrounds map their files into memory. Windows cannot remove or replace a file meanwhile.

A map cannot be undone while an array looks into it. So closing drops every reference, and the system does the rest.
"""

import gc
import mmap
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import MethodType
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakKeyDictionary, WeakMethod, WeakSet, ref

from wsd_desk.errors import DeskError

collect: Callable[[], object] = gc.collect
"""This frees what only cycles hold. The window replaces it, since only its own thread may destroy a widget."""

_lock = threading.RLock()
_stores: WeakSet["MappedStore"] = WeakSet()
_handles: WeakKeyDictionary[object, Path] = WeakKeyDictionary()  # with the paths of their stores
_LASTING = ("path", "info", "_users", "_callbacks", "_is_open")


class MappedStore:
    """This base of a vocabulary and a background lets go of their files at `close`, or after a `with` block."""

    info: Any

    def __init__(self, path: Path) -> None:
        self.path = path
        self._users: WeakSet[object] = WeakSet()
        self._callbacks: list[Callable[[], Callable[[], object] | None]] = []
        self._is_open = True
        self._open()
        with _lock:
            _stores.add(self)

    def _open(self) -> None:
        """Set `info`, and every attribute that reads the files."""
        raise NotImplementedError

    def close(self) -> None:
        """Let go of the files, unless an open project uses them. Any later use opens them again.

        A file stays mapped while you hold an array from it, or a method or annotator that was made with it.
        """
        self._drop()
        _collect_if_held(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _drop(self) -> None:
        with _lock:
            if self._users:
                return
            self._empty()
            callbacks, self._callbacks = self._callbacks, []
        for callback in filter(None, (weak() for weak in callbacks)):
            callback()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            with _lock:
                if not name.startswith("__") and vars(self).get("_is_open") is False:
                    self._reopen()
                return object.__getattribute__(self, name)

    def _reopen(self) -> None:
        info, self._is_open = self.info, True
        try:
            self._open()
            if self.info.fingerprint != info.fingerprint:
                raise DeskError(f"{self.path} has been replaced since it was opened. Open it again.")
        except BaseException:
            self.info = info
            self._empty()
            raise

    def _empty(self) -> None:
        self._is_open = False
        for name in set(vars(self)).difference(_LASTING):
            vars(self).pop(name, None)


def use(store: MappedStore, user: object) -> None:
    """Keep a store from being closed until the user is gone or calls `leave`."""
    store._users.add(user)


def leave(store: MappedStore, user: object) -> None:
    """End a use of a store, which stays open until it is closed."""
    store._users.discard(user)


def when_closed(forget: Callable[[], object], *stores: MappedStore) -> None:
    """Have a cache of the stores' arrays emptied when one of them closes. This keeps no method's object alive."""
    new = WeakMethod(forget) if isinstance(forget, MethodType) else ref(forget)
    with _lock:
        for store in stores:
            store._callbacks = [weak for weak in store._callbacks if weak() not in (None, forget)] + [new]


def track(handle: object, path: Path) -> None:
    """Note that a file of the store at a path stays open or mapped for as long as an object lives."""
    with _lock:
        _handles[handle] = path


def release_pages(*arrays: Any) -> None:
    """Give back the pages of the stores' files that this process has touched. They stay in the system's cache.

    A look at a few bytes maps all the pages around them, so a process otherwise soon holds its files whole.
    If arrays are given, it is done only for the files that they look into.
    """
    with _lock:
        maps = [each for each in list(map(_base, arrays)) or _handles if isinstance(each, mmap.mmap)]
    for each in maps if hasattr(mmap, "MADV_DONTNEED") else ():  # Windows trims a working set by itself
        with suppress(OSError, ValueError):  # closed meanwhile, or locked in memory
            each.madvise(mmap.MADV_DONTNEED)


def _base(array: Any) -> object:
    return _base(array.base) if hasattr(array, "base") else array


def close_stores(*paths: Path) -> None:
    """Close the stores at these paths that no open project uses, as is due before one is removed or replaced."""
    with _lock:
        stores = [store for store in _stores if store.path in paths]
    for store in stores:
        store._drop()
    _collect_if_held(*paths)


def _collect_if_held(*paths: Path) -> None:
    with _lock:
        used = {store.path for store in _stores if store._users}
        held = (set(paths) - used).intersection(_handles.values())
    if held:
        collect()
