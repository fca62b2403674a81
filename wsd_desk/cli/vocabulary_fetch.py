"""`wsd-desk vocabulary fetch`: download and import."""

import sys
from typing import Annotated

import typer

from wsd_desk.cli.common import Overwrite, print_rows, shown_progress, split_list, warn


def fetch(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE…]", help="mesh, medgen, ncit, doid, hpo, mondo or umls. None lists them."
        ),
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Default: the sources' names.")] = "",
    background: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where short forms are mined. Default: the starter.")
    ] = None,
    release: Annotated[str, typer.Option(metavar="2026AA", help="Of the UMLS. Default: the latest.")] = "",
    forget_key: Annotated[
        bool, typer.Option("--forget-key", help="First delete the UMLS key from the system keyring.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Download vocabularies and import them as one. The UMLS asks for your API key, once."""
    from wsd_desk.cli.vocabulary import print_built
    from wsd_desk.desk import fetching, fetching_key

    chosen = [source.lower() for listed in sources or () for source in split_list(listed)]
    if forget_key:
        fetching_key.forget_key()
        warn("The system keyring holds no UMLS key now.")
    if not chosen:
        if not forget_key:
            print_rows(
                (offer.id, offer.title, offer.holds, offer.terms) for offer in fetching.OFFERS.values()
            )
        return
    key = _asked_key() if chosen == [fetching.UMLS] and not fetching_key.stored_key() else ""
    with shown_progress() as progress:
        built = fetching.fetch_vocabulary(
            chosen,
            name,
            key=key,
            release=release,
            background=background,
            overwrite=overwrite,
            progress=progress,
        )
    print_built(built)


def _asked_key() -> str:
    """Typed unseen, or piped in. It is no option, since the shell's history and `ps` would show it."""
    if sys.stdin.isatty():
        return typer.prompt("UMLS API key", hide_input=True, err=True)
    return sys.stdin.readline()
