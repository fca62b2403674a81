"""The `fetch` command brings citations from PubMed into a project."""

from typing import Annotated

import typer

from wsd_desk.cli.common import BackgroundName, ProjectPath, VocabularyName, shown_progress, warn
from wsd_desk.cli.importing import Encoding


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
    encoding: Encoding = "",
    vocabulary: VocabularyName = None,
    background: BackgroundName = None,
) -> None:
    """Fetch citations from PubMed into a project. An API key is read from NCBI_API_KEY."""
    from wsd_desk.desk import pubmed
    from wsd_desk.desk.core.receiving import receiving

    request = pubmed.read_request(wanted, encoding)
    with receiving(project, vocabulary, background, warn) as desk, shown_progress() as progress:
        fetched = pubmed.fetch(
            desk, request, limit=limit, pubmed=pubmed.connect(url, email), progress=progress
        )
        print("\n".join(fetched.lines()))
        desk.refresh(progress)
