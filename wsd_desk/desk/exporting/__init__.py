"""An export selects a project's decisions, readies them to leave, and writes them as a corpus with its card."""

from pathlib import Path

from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.card import data_card
from wsd_desk.desk.exporting.corpus import CorpusWriter
from wsd_desk.desk.exporting.corpus import Exported as Exported
from wsd_desk.desk.exporting.publisher import Publisher
from wsd_desk.desk.exporting.rebuilding import Rebuilt as Rebuilt
from wsd_desk.desk.exporting.rebuilding import rebuild as rebuild
from wsd_desk.desk.exporting.relabelling import ENTITY_TYPES as ENTITY_TYPES
from wsd_desk.desk.exporting.relabelling import id_schemes as id_schemes
from wsd_desk.desk.exporting.repeats import with_repeats
from wsd_desk.desk.exporting.schemes import Schemes
from wsd_desk.desk.exporting.selection import Choices as Choices
from wsd_desk.desk.exporting.selection import Selected, Selection
from wsd_desk.desk.exporting.selection import choices as choices
from wsd_desk.desk.exporting.splits import PartAssigner, Splits
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.fitting import NeedsSimplifying as NeedsSimplifying
from wsd_desk.formats.registry import FORMATS, Holds
from wsd_desk.formats.registry import WRITERS as WRITERS
from wsd_desk.progress import Progress, silent

_EVERYTHING = Selection()


def export(
    desk: Desk,
    target: Path | str,
    format: str = "",
    *,
    selection: Selection = _EVERYTHING,
    splits: Splits | None = None,
    ids: str = "",
    entity_types: str = "",
    cuis: bool = False,
    names: bool = False,
    curator_names: bool = False,
    notes: bool = False,
    simplify: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write a corpus and its data card, whole or not at all. With `splits`, `target` is a folder.

    With no `format`, the target's suffix chooses it. `ids` is `corpus`, `cui` or a source such as `mesh`, and
    `cuis` is short for the second. `entity_types` is `corpus`, `group`, `type` or `tui`.
    `names` adds the names and definitions that the licence allows. Curators have pseudonyms and decisions no
    times, unless `curator_names`, and notes stay behind, unless `notes`. `simplify` lets go of what the format
    cannot hold, where `NeedsSimplifying` would be raised.
    """
    report = Report()
    assigner = PartAssigner(desk, splits, report) if splits else None
    writer = CorpusWriter(target, format, report, assigner=assigner, simplify=simplify, overwrite=overwrite)
    holds = writer.holds
    if not selection.gold_only and holds is not Holds.DECISIONS and len(selection.curators) != 1:
        raise DeskError(
            f"{FORMATS[writer.format].title} holds one answer a mention. Choose one curator, or JSONL or CSV."
        )
    if names and desk.lacks_vocabulary:
        raise DeskError(f"Names and definitions need the vocabulary. {desk.missing}")
    licence = Licence(desk, umls_names=names, umls_definitions=names)
    relabelling = writer.relabelling(desk, ids, entity_types, cuis=cuis)
    schemes = Schemes(desk, progress)
    selected = Selected(desk, selection, schemes, progress)
    publisher = Publisher(
        desk,
        licence,
        report,
        schemes,
        gold_only=selection.gold_only,
        labels=holds is not Holds.SENSES,
        own_ids=relabelling.chosen["ids"] == "corpus",
        curator_names=curator_names,
        notes=notes,
    )
    exported = writer.write(
        relabelling.documents(with_repeats(desk, selected.documents(), publisher.document)),
        lambda: data_card(desk, writer.tally, selected, publisher, selection) | relabelling.chosen,
        progress,
        names=licence if names else None,
    )
    if assigner:
        assigner.remember()
    return exported
