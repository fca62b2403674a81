"""The Python API checks its arguments against their annotations, and says what it expected."""

import inspect
import numbers
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, wraps
from pathlib import PurePath
from types import ModuleType, NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from wsd_desk.errors import DeskError
from wsd_desk.phrases import shortened

P = ParamSpec("P")
T = TypeVar("T")

_PLAIN: dict[Any, tuple[str, Any]] = {  # what to call an annotation, and what passes for it
    str: ("a string", str),
    int: ("a whole number", numbers.Integral),
    float: ("a number", numbers.Real),
    NoneType: ("None", NoneType),
}
_CALLED = {"Desk": "a project from Desk.open(path)", "Mapping": "a dict"}


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Make a function raise a `DeskError` for an argument that is missing, unknown or of the wrong type."""
    name = function.__qualname__.removesuffix(".__init__")

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        parameters = _parameters(function)
        try:
            bound = parameters.bind(*args, **kwargs)
        except TypeError as error:
            takes = ", ".join(each for each in parameters.parameters if each not in ("self", "cls"))
            raise DeskError(f"{name}(): {error}. It takes: {takes}.") from None
        for key, value in bound.arguments.items():
            parameter = parameters.parameters[key]
            if get_origin(parameter.annotation) is Sequence and _is_unlisted(value):
                value = bound.arguments[key] = list(value)
            if parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL) and not _fits(
                value, parameter.annotation
            ):
                raise DeskError(
                    f"{name}(): `{key}` must be {_expected(parameter.annotation)}, not {described(value)}."
                )
        return function(*bound.args, **bound.kwargs)

    return call


class CheckedModule(ModuleType):
    """This stands for a module, and gives its functions as `checked`."""

    def __init__(self, module: ModuleType) -> None:
        super().__init__(module.__name__, module.__doc__)
        self._module = module

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        is_own = inspect.isfunction(found) and found.__module__.startswith("wsd_desk.")
        return checked(found) if is_own else found

    def __dir__(self) -> list[str]:
        return dir(self._module)


def described(value: object) -> str:
    """Name a value in an error message: briefly if it is plain, and else by its type."""
    is_plain = value is None or isinstance(value, str | bytes | numbers.Real | PurePath | list | tuple)
    return shortened(repr(value), 60) if is_plain else _a(type(value).__name__)


@cache
def _parameters(function: Callable[..., Any]) -> inspect.Signature:
    """Return a signature with its annotations evaluated. A name that is imported only for mypy is the API's."""
    signature, known = inspect.signature(function), _Names(vars(sys.modules[function.__module__]))
    return signature.replace(
        parameters=[
            each.replace(annotation=eval(each.annotation, {}, known))
            if isinstance(each.annotation, str)
            else each
            for each in signature.parameters.values()
        ]
    )


class _Names(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return getattr(sys.modules["builtins"], name, None) or getattr(sys.modules["wsd_desk"], name, Any)


def _fits(value: object, annotation: Any) -> bool:
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return any(_fits(value, each) for each in inner)
    if kind is Literal:
        return isinstance(value, str | int) and value in inner
    if kind in _PLAIN:
        return isinstance(value, _PLAIN[kind][1])
    if kind is bool:
        return not isinstance(value, str)  # "no" would be true
    if kind in (Any, inspect.Parameter.empty) or not isinstance(kind, type):
        return True
    if _is_function(kind):
        return callable(value)
    if inner and issubclass(kind, Iterable) and not issubclass(kind, Mapping):
        item = inner[0] if len(inner) == 1 or inner[1] is ... else Any
        if isinstance(value, str | PurePath):  # one may stand for several
            return _fits(value, item)
        if isinstance(value, list | tuple | set | frozenset):  # any other might be read only once
            return all(_fits(each, item) for each in value)
        return isinstance(value, Iterable) and not isinstance(value, bytes)
    return getattr(kind, "_is_protocol", False) or isinstance(value, kind)


def _is_unlisted(value: Any) -> bool:
    """Tell whether a value is such as a generator, which reads only once, or an array, which has no truth value."""
    return isinstance(value, Iterator) or (hasattr(value, "__array__") and getattr(value, "ndim", 0) == 1)


def _is_function(kind: type) -> bool:
    return "__call__" in getattr(kind, "__abstractmethods__", ()) or kind.__name__ == "Progress"


def _expected(annotation: Any) -> str:
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        *others, last = dict.fromkeys(map(_expected, inner))
        return f"{', '.join(others)} or {last}" if others else last
    if kind is Literal:
        return f"one of {', '.join(map(repr, inner))}"
    if kind in _PLAIN or kind is bool:
        return _PLAIN[kind][0] if kind in _PLAIN else "True or False"
    if _is_function(kind):
        return "a function"
    if inner and issubclass(kind, Iterable) and not issubclass(kind, Mapping):
        return "a list" if inner[0] is Any else f"a list, each item {_expected(inner[0])}"
    return _CALLED.get(kind.__name__) or _a(kind.__name__)


def _a(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"
