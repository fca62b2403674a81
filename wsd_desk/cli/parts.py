"""These commands send parts out and take them back: `split`, `update` and `merge`."""

from pathlib import Path
from typing import Annotated

import typer

from wsd_desk import desk as api
from wsd_desk.cli.common import opened, print_rows, with_progress
from wsd_desk.cli.options import Curator, Curators, Definitions, Folder, Overlap, Overwrite, ProjectPath, Seed


def split(
    project: ProjectPath,
    folder: Folder,
    curators: Curators,
    overlap: Overlap = 0.2,
    blind_share: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="The share served with no suggestion. Default: the project's."),
    ] = None,
    definitions: Definitions = True,
    seed: Seed = 0,
) -> None:
    """Share the open mentions out among curators, without anybody's answers.

    This deals out anew what is still open in earlier parts. For train, dev and test, see `export --split`.

    Example: wsd-desk split study.wsd parts curator-a curator-b --overlap 0.3
    """
    with opened(project) as desk:
        parts = with_progress(
            api.splitting.split,
            desk,
            curators,
            folder,
            overlap=overlap,
            blind_share=blind_share,
            definitions=definitions,
            seed=seed,
        )
    print_rows([part.summary] for part in parts)


def update(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write, which ends in .wsdu.")],
    definitions: Definitions = True,
    hold_back: Annotated[
        bool,
        typer.Option(
            "--hold-back/--no-hold-back", help="Keep back senses that give a colleague's answer away."
        ),
    ] = True,
    overwrite: Overwrite = False,
    curator: Curator = "",
) -> None:
    """Write new guidelines, terms and senses for the parts that are out.

    One file serves all, and holds nobody's answers. A curator takes it in with `wsd-desk merge PART OUT`.

    Example: wsd-desk update study.wsd week-2.wsdu
    """
    with opened(project, curator) as desk:
        written = with_progress(
            api.teams.write_update,
            desk,
            out,
            definitions=definitions,
            hold_back=hold_back,
            overwrite=overwrite,
        )
    print_rows([line] for line in written.lines())


def merge(
    project: ProjectPath,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER", help="Left unchanged.")],
) -> None:
    """Add other projects' documents and answers.

    The order does not matter, and merging twice changes nothing.

    Example: wsd-desk merge study.wsd parts/study-1-curator-a.wsd
    """
    names = {} if project.exists() else api.merging.knowledge_of(others[0])
    with api.receiving(project, names.get("vocabulary"), names.get("background")) as desk:
        print_rows([line] for line in with_progress(api.merging.merge, desk, others).lines())
