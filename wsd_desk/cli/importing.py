"""The commands `import` and `fetch` bring documents into a project."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import warn, with_progress
from wsd_desk.cli.options import BackgroundName, Encoding, Files, FullText, ProjectPath, VocabularyName
from wsd_desk.cli.wildcards import expanded


def import_(
    project: ProjectPath,
    paths: Files,
    as_gold: Annotated[bool, typer.Option("--as-gold", help="Take annotations as adjudicated gold.")] = False,
    as_proposals: Annotated[
        bool, typer.Option("--as-proposals", help="Take annotations as a tagger's, to confirm or fix.")
    ] = False,
    system: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The name of the proposals' column. Default: the first file's name."
        ),
    ] = "",
    curator: Annotated[
        str, typer.Option(metavar="NAME", help="Take annotations as this person's decisions.")
    ] = "",
    as_split: Annotated[
        str | None,
        typer.Option(
            metavar="PART",
            help="Put the documents in train, dev, test or none. Default: as the corpus or its name says.",
        ),
    ] = None,
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
    encoding: Encoding = "",
    full_text: FullText = False,
) -> None:
    """Add documents to a project, creating it if need be.

    Without --as-gold, --as-proposals or --curator, only the text comes in.

    Example: wsd-desk import gold.wsd corpus.pubtator --as-gold
    """
    with api.receiving(project, vocabulary, background, warn) as desk:
        imported = with_progress(
            api.importing.import_files,
            desk,
            paths,
            as_gold=as_gold,
            as_proposals=as_proposals,
            system=system,
            curator=curator,
            split=as_split,
            encoding=encoding,
            full_text=full_text,
        )
        print("\n".join(imported.lines()))
        if imported.report.to_fetch:
            warn("To fetch the missing abstracts, give the same file to `wsd-desk fetch`.")
        with_progress(api.importing.refresh_on_cores, desk)


def fetch(
    project: ProjectPath,
    wanted: Annotated[
        list[str],
        typer.Argument(metavar="WHAT", help="PMIDs, PubMed links, a query, or files with PMIDs."),
    ],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most citations to take for a query.")
    ] = 200,
    email: Annotated[
        str | None,
        typer.Option(
            metavar="EMAIL",
            help="Your address, which is sent to NCBI. Default: NCBI_EMAIL, else the window's.",
        ),
    ] = None,
    url: Annotated[
        str,
        typer.Option(
            "--url",
            metavar="ADDRESS",
            help="The address of E-utilities. Default: WSD_DESK_EUTILS_URL, else NCBI's.",
        ),
    ] = "",
    encoding: Encoding = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Fetch citations from PubMed into a project.

    An API key is read from NCBI_API_KEY.

    Example: wsd-desk fetch study.wsd 9349733 9305546
    """
    words = expanded([Path(word) if api.pubmed.is_file_name(word) else word for word in wanted])
    request = api.pubmed.read_request(list(map(str, words)), encoding)
    with api.receiving(project, vocabulary, background, warn) as desk:
        fetched = with_progress(
            api.pubmed.fetch, desk, request, limit=limit, pubmed=api.pubmed.connect(url, email)
        )
        print("\n".join(fetched.lines()))
        with_progress(desk.refresh)
