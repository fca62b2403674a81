"""Write docs/api.md from the signatures and docstrings of what `import wsd_desk` gives.

python -m scripts.api_reference
"""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

import wsd_desk

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
_HEAD = """# Python API reference

These are the names that `import wsd_desk` gives. [Python](python.md) shows how to use them.
`python -m scripts.api_reference` writes this page from the docstrings."""


def reference() -> str:
    found = {name: getattr(wsd_desk, name) for name in sorted(wsd_desk.__all__, key=str.casefold)}
    kinds = {
        "Functions": (inspect.isfunction, _function),
        "Classes": (inspect.isclass, _class),
        "Modules": (inspect.ismodule, _module),
    }
    blocks = [_HEAD]
    for title, (is_one, described) in kinds.items():
        blocks.append(f"## {title}")
        for name, each in found.items():
            if is_one(each):
                blocks += [f"### `{name}`", *described(each)]
    constants = (
        name for name, each in found.items() if not any(is_one(each) for is_one, _ in kinds.values())
    )
    blocks += ["## Constants", ", ".join(f"`{name}`" for name in constants)]
    return "\n\n".join(filter(None, blocks)) + "\n"


@cache
def _tree(file: str) -> ast.Module:
    return ast.parse(Path(file).read_text("utf-8"))


def _node(thing: Any) -> Any:
    thing = inspect.unwrap(thing)
    nodes = _tree(inspect.getfile(thing)).body
    return [node for node in nodes if getattr(node, "name", "") == thing.__name__][-1]


def _signature(node: ast.FunctionDef, name: str = "") -> str:
    if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
        return f"{node.name}: {ast.unparse(node.returns or ast.Constant(None))}"
    arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(node.args))
    returns = ast.unparse(node.returns or ast.Constant(None))
    return f"{name or node.name}({arguments}){'' if returns == 'None' else f' -> {returns}'}"


def _item(signature: str, docstring: str | None) -> str:
    return f"- `{signature}`" + (f": {' '.join(docstring.split())}" if docstring else "")


def _function(function: Any) -> list[str]:
    node = _node(function)
    return [f"`{_signature(node)}`", ast.get_docstring(node) or ""]


def _class(kind: type) -> list[str]:
    members: dict[str, str] = {}
    for each in reversed(kind.__mro__):
        if each.__module__.startswith("wsd_desk."):
            members |= _members(_node(each).body, kind.__name__)
    return [ast.get_docstring(_node(kind)) or "", "\n".join(members.values())]


def _members(body: list[ast.stmt], owner: str) -> Iterator[tuple[str, str]]:
    """Describe the fields and public methods in a class, and the attributes that its `__init__` documents."""
    for node, after in pairwise([*body, ast.Pass()]):
        said = getattr(getattr(after, "value", None), "value", None) if isinstance(after, ast.Expr) else None
        if isinstance(node, ast.FunctionDef):
            if node.name == "__init__":
                yield owner, _item(_signature(node, owner), ast.get_docstring(node))
                yield from _members(node.body, "")
            elif owner and not node.name.startswith("_") and "setter" not in ast.unparse(node).split("\n")[0]:
                yield node.name, _item(_signature(node), ast.get_docstring(node))
        elif isinstance(node, ast.AnnAssign | ast.Assign) and (owner or isinstance(said, str)):
            name = ast.unparse(getattr(node, "target", None) or node.targets[0]).removeprefix("self.")
            if not name.startswith("_"):
                kind = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
                yield name, _item(name + kind, said if isinstance(said, str) else None)


def _module(module: ModuleType) -> list[str]:
    found = (getattr(module, name) for name in sorted(dir(module)) if not name.startswith("_"))
    own = (_node(f) for f in found if inspect.isfunction(f) and f.__module__.startswith(module.__name__))
    return [inspect.getdoc(module) or "", "\n".join(_item(_signature(n), ast.get_docstring(n)) for n in own)]


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
