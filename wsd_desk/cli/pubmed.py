"""`fetch`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from wsd_desk.cli.common import BackgroundName, ProjectPath, VocabularyName, shown_progress, warn


def fetch(
    project: ProjectPath,
    wanted: Annotated[
        list[str],
        typer.Argument(metavar="WHAT...", help="PMIDs, PubMed links, a query, or a file with PMIDs."),
    ],
    limit: Annotated[int, typer.Option(min=1, help="The most citations to take for a query.")] = 200,
    email: Annotated[str, typer.Option(help="Sent to NCBI, which asks for one. Default: NCBI_EMAIL.")] = "",
    url: Annotated[str, typer.Option(help="Of E-utilities. Default: WSD_DESK_EUTILS_URL, else NCBI's.")] = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Fetch citations from PubMed into a project. An API key is read from NCBI_API_KEY."""
    from wsd_desk.desk import pubmed
    from wsd_desk.desk.core.receiving import receiving

    text = " ".join(wanted)
    is_file = len(wanted) == 1 and (os.path.isfile(text) or text.lower().endswith((".csv", ".txt", ".xlsx")))  # noqa: PTH113 - a long query is too long for Path
    request = pubmed.listed_in(Path(text)) if is_file else pubmed.understand(text)
    with receiving(project, vocabulary, background, warn) as desk, shown_progress() as progress:
        fetched = pubmed.fetch(
            desk, request, limit=limit, pubmed=pubmed.PubMed(url, email), progress=progress
        )
        print("\n".join(fetched.lines()))
        desk.refresh(progress)
