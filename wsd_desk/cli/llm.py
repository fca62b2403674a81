"""These are the `llm` commands."""

from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import asked_key, opened, print_json, print_listing, warn, with_progress
from wsd_desk.cli.options import Address, AsJson, ProjectPath
from wsd_desk.desk import curating

app = typer.Typer(help="Set up a language model to choose among the candidates.")


@app.command("set")
def set_(
    address: Annotated[
        str, typer.Argument(metavar="ADDRESS", help="Of an OpenAI-compatible server, usually ending in /v1.")
    ],
    model: Annotated[
        str, typer.Option("--model", metavar="NAME", help="The model. Default: the server's only one.")
    ] = "",
    ask_key: Annotated[
        bool, typer.Option("--ask-key", help="Ask for an API key, and keep it in the system keyring.")
    ] = False,
    timeout: Annotated[
        int, typer.Option("--timeout", metavar="SECONDS", help="How long to wait for one answer.")
    ] = 120,
    send_restricted: Annotated[
        bool,
        typer.Option(
            "--send-restricted", help="The model runs on this computer, so it may see restricted sources."
        ),
    ] = False,
) -> None:
    """Set the server that the method llm asks, for all your projects.

    Example: wsd-desk llm set http://localhost:11434/v1 --model llama3.2
    """
    target = api.llm.ModelServer(address, model.strip(), timeout, send_restricted)
    target = with_progress(api.llm.set_up, target, asked_key("API key") if ask_key else "")
    print(f"llm will ask {target.model}.", *api.llm.notice(target), sep="\n")


@app.command()
def show(as_json: AsJson = False) -> None:
    """Show the server that is set, and say what it is sent."""
    target = api.llm.current()
    facts = {name: getattr(target, name, None) for name in ("address", "model", "timeout", "send_restricted")}
    facts |= {"key_in_keyring": bool(target and target.has_key), "kept_answers": api.llm.kept_answers()}
    if as_json:
        print_json(facts)
    elif target:
        print_listing(("setting", "value"), facts.items(), False)
        warn(*api.llm.notice(target))
    else:
        print("No language model is set up, so nothing is sent. Use `wsd-desk llm set ADDRESS`.")


@app.command("try")
def try_() -> None:
    """Ask the model about a made-up sentence, to see that it answers."""
    print(*with_progress(api.llm.try_out).lines(), sep="\n")


@app.command()
def models(as_json: AsJson = False) -> None:
    """List the models of the server that is set."""
    print_listing(("model",), ([name] for name in with_progress(api.llm.models)), as_json)


@app.command()
def question(project: ProjectPath, place: Address) -> None:
    """Print what would be sent about a mention, and send nothing."""
    with opened(project) as desk:
        print(api.llm.question(desk, curating.mention_at(desk, place)))


@app.command()
def off() -> None:
    """Forget the server, its key and the answers that were kept."""
    api.llm.turn_off()
    print("No language model is set up now.")
