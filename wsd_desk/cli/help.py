"""`--help` is laid out here: whole summaries, the commands by topic, and examples that can be pasted."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from typer.core import TyperCommand, TyperGroup

from wsd_desk.cli.wildcards import expanded

EXAMPLE = "Example: "
"""A paragraph of a command's docstring that starts so is a command line, which is shown last and unbroken."""


def paragraphs(docstring: str | None) -> list[str]:
    return [" ".join(each.split()) for each in inspect.cleandoc(docstring or "").split("\n\n")]


def examples(docstring: str | None) -> list[str]:
    return [each.removeprefix(EXAMPLE) for each in paragraphs(docstring) if each.startswith(EXAMPLE)]


class _PlainHelp:
    """This shows what a user types, where Typer would show the parameters' Python types."""

    help: str | None
    params: list[Any]

    def format_help_text(self, ctx: Any, formatter: Any) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text("\n\n".join(p for p in paragraphs(self.help) if not p.startswith(EXAMPLE)))

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        if lines := examples(self.help):
            with formatter.section("Examples" if len(lines) > 1 else "Example"):
                formatter.write("".join(f"  {line}\n" for line in lines))


class PlainCommand(_PlainHelp, TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        for each in self.params:
            value = ctx.params.get(each.name)
            if value and (each.param_type_name == "argument" or isinstance(value, list | tuple)):
                ctx.params[each.name] = expanded(value)
        return super().invoke(ctx)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.params if each.param_type_name == "argument")
        required = (
            _option(each) for each in self.params if each.param_type_name == "option" and each.required
        )
        return [
            *(_argument(a) if a.required else f"[{_argument(a)}]" for a in arguments),
            *required,
            "[OPTIONS]",
        ]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, kind, name in (("Arguments", "argument", _argument), ("Options", "option", _option)):
            shown: list[Any] = [each for each in self.get_params(ctx) if each.param_type_name == kind]
            _section(formatter, title, [(name(each), _about(each)) for each in shown if not each.hidden])


class PlainGroup(_PlainHelp, TyperGroup):
    topics: ClassVar[Mapping[str, Sequence[str]]] = {}
    """These are the commands under each heading. Without them, all stand under one."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in (self.topics or {"Commands": list(self.commands)}).items():
            shown = (name for name in names if name in self.commands and not self.commands[name].hidden)
            _section(formatter, title, [(name, paragraphs(self.commands[name].help)[0]) for name in shown])


def _section(formatter: Any, title: str, rows: list[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(title):
            formatter.write_dl(rows)


def _value(parameter: Any) -> str:
    return parameter.metavar or "|".join(
        map(str, parameter.type_descriptor.choices or [parameter.name.upper()])
    )


def _argument(argument: Any) -> str:
    return _value(argument) + ("" if argument.nargs == 1 else "...")


def _option(option: Any) -> str:
    names = " / ".join(
        ", ".join(sorted(each, key=len)) for each in (option.opts, option.secondary_opts) if each
    )
    return names if option.is_flag else f"{names} {_value(option)}"


def _about(parameter: Any) -> str:
    default = parameter.default
    has_default = type(default) in (int, float) or (isinstance(default, str) and default)
    return (parameter.help or "") + (f" Default: {default}." if has_default else "")
