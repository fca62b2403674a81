"""An export selects, releases, fits, writes aside, reads back, describes, and moves into place."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import chain, starmap
from pathlib import Path

import orjson

from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.card import Card, Tally, checksum, data_card, markdown
from wsd_desk.desk.exporting.publisher import Publisher
from wsd_desk.desk.exporting.rebuilding import Rebuilt as Rebuilt
from wsd_desk.desk.exporting.rebuilding import rebuild as rebuild
from wsd_desk.desk.exporting.selection import Selected, Selection
from wsd_desk.desk.exporting.selection import choices as choices
from wsd_desk.desk.exporting.splits import Splits, split
from wsd_desk.desk.exporting.target import CARD_JSON, CARD_MARKDOWN, CONCEPTS, companion, drafted
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.corpora.mention_table import write_rows
from wsd_desk.formats.fitting import Fitting
from wsd_desk.formats.fitting import NeedsSimplifying as NeedsSimplifying
from wsd_desk.formats.registry import FORMATS, WRITERS, Holds
from wsd_desk.formats.writing import write
from wsd_desk.progress import Progress, silent
from wsd_desk.records import AnnotatedDocument, Concept, Definition

_EVERYTHING = Selection()


@dataclass(frozen=True)
class Exported:
    """An export reports where it wrote, the content of its data card, and its remarks."""

    path: Path
    card_path: Path
    card: Card
    report: Report

    def lines(self, places: int = 5) -> list[str]:
        card = self.card
        lines = [
            f"Exported to {self.path}. Documents: {card['documents']:,}; mentions: {card['mentions']:,}."
        ]
        if card["splits"]:
            lines.append(
                f"Mentions by part: {_counts({p: n['mentions'] for p, n in card['parts'].items()})}."
            )
        if card["left_out"]:
            lines.append(f"Mentions left out: {_counts(card['left_out'])}.")
        return [*lines, *self.report.lines(places), f"The data card is {self.card_path}."]


def export(
    desk: Desk,
    target: Path | str,
    format: str = "",
    *,
    selection: Selection = _EVERYTHING,
    splits: Splits | None = None,
    cuis: bool = False,
    names: bool = False,
    curator_names: bool = False,
    notes: bool = False,
    simplify: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write a corpus and its data card, whole or not at all. With `splits`, `target` is a folder.

    With no `format`, the target's suffix chooses it. `cuis` writes the vocabulary's ids in place of the corpus's
    own. `names` adds the names and definitions that the licence allows. Curators have pseudonyms and decisions no
    times, unless `curator_names`, and notes stay behind, unless `notes`. `simplify` lets go of what the format
    cannot hold, where `NeedsSimplifying` would be raised.
    """
    target, report, tally = Path(target).expanduser().resolve(), Report(), Tally()
    format = format.lower() or next(
        (n for n in WRITERS if FORMATS[n].suffix == target.suffix.lower() != ""), "jsonl"
    )
    if format not in WRITERS:
        raise DeskError(f"There is no format “{format}”. Choose from {', '.join(WRITERS)}.")
    holds, suffix = WRITERS[format].holds, FORMATS[format].suffix
    if not selection.gold_only and holds is not Holds.DECISIONS and len(selection.curators) != 1:
        raise DeskError(
            f"{FORMATS[format].title} holds one answer a mention. Choose one curator, or JSONL or CSV."
        )
    is_folder = bool(splits) or not suffix
    if names and desk.lacks_vocabulary:
        raise DeskError(f"Names and definitions need the vocabulary. {desk.missing}")
    licence = Licence(desk, umls_names=names, umls_definitions=names)
    fitting = Fitting(format, report, simplify)
    cuis = cuis and holds is Holds.LABELS
    publisher = Publisher(
        desk, licence, report, progress, holds is not Holds.SENSES, cuis, curator_names, notes
    )
    with drafted(target, is_folder, overwrite) as draft:
        selected = Selected(desk, selection, progress)
        documents: Iterable[AnnotatedDocument] = starmap(publisher.document, selected.documents())
        if format == "csv":
            documents = (annotated for annotated in documents if annotated.answers)
        if splits:
            draft.corpus.mkdir()
        for part, members in (split(documents, splits) if splits else {"all": documents}).items():
            fitted = tally.count(fitting.fit(members), part)
            if first := next(fitted, None):
                path = draft.corpus / f"{part}{suffix}" if splits else draft.corpus
                write(chain([first], fitted), path, format, progress)
            elif splits:
                report.remark("Parts not written, for want of documents", part)
        if not tally.documents:
            causes = _counts(+selected.left_out + report.counts)
            raise DeskError("There is nothing to export." + (f" Left out: {causes}." if causes else ""))
        if names:
            rows = (_concept_row(licence.concept(id_)) for id_ in sorted(tally.concepts))
            write_rows(draft.beside(CONCEPTS), ("id", "name", "definition", "source"), rows)
        card = data_card(
            desk,
            tally,
            selected,
            publisher,
            format=format,
            selection=asdict(selection) | {"curators": list(map(publisher.curator, selection.curators))},
            splits=splits and asdict(splits),
            remarks=dict(report.counts),
            files=draft.checksums(),
        )
        readable = draft.beside(CARD_MARKDOWN)
        readable.write_bytes(markdown(card).encode())
        card["files"][readable.name] = checksum(readable)
        draft.beside(CARD_JSON).write_bytes(orjson.dumps(card, option=orjson.OPT_INDENT_2))
    return Exported(target, companion(target, is_folder, CARD_MARKDOWN), card, report)


def _concept_row(concept: Concept) -> tuple[str, str, str, str]:
    definition = next(iter(concept.definitions), Definition(""))
    return concept.id, concept.name, definition.text, definition.source


def _counts(counts: dict[str, int]) -> str:
    return "; ".join(f"{what} {count:,}" for what, count in counts.items())
