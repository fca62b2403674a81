"""The `fetch` command brings citations from PubMed into a project."""

import os
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import BackgroundName, ProjectPath, VocabularyName, shown_progress
from wsd_desk.cli.importing import receiving


def fetch(
    project: ProjectPath,
    wanted: Annotated[
        list[str],
        typer.Argument(metavar="WHAT...", help="PMIDs, PubMed links, a query, or a file with PMIDs."),
    ],
    limit: Annotated[int, typer.Option(min=1, help="The most citations to take for a query.")] = 200,
    email: Annotated[
        str | None, typer.Option(help="Sent to NCBI. Default: NCBI_EMAIL, else the window's.")
    ] = None,
    url: Annotated[str, typer.Option(help="Of E-utilities. Default: WSD_DESK_EUTILS_URL, else NCBI's.")] = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Fetch citations from PubMed into a project. An API key is read from NCBI_API_KEY."""
    from wsd_desk.desk import pubmed

    text = " ".join(wanted)
    is_file = len(wanted) == 1 and (os.path.isfile(text) or text.lower().endswith((".csv", ".txt", ".xlsx")))  # noqa: PTH113 - a long query is too long for Path
    request = pubmed.read_request(Path(text)) if is_file else pubmed.parse_request(text)
    with receiving(project, vocabulary, background) as desk, shown_progress() as progress:
        fetched = pubmed.fetch(
            desk, request, limit=limit, pubmed=pubmed.connect(url, email), progress=progress
        )
        print("\n".join(fetched.lines()))
        desk.refresh(progress)
