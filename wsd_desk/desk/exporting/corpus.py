"""A corpus, gold or silver, is fitted to its format, written aside, read back, described, and moved into place."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import orjson

from wsd_desk.desk.core.licence import Licence, VocabularyAlone
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.card import Card, Tally
from wsd_desk.desk.exporting.card_page import markdown, warnings
from wsd_desk.desk.exporting.relabelling import CUI, Relabelling
from wsd_desk.desk.exporting.splits import PartAssigner
from wsd_desk.desk.exporting.target import CARD_MARKDOWN, CONCEPTS, compress, drafted, uncompressed
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.cards import BY_DOCUMENT, CARD_JSON, checksum, companion
from wsd_desk.formats.corpora.mention_table import write_rows
from wsd_desk.formats.fitting import Fitting
from wsd_desk.formats.registry import FORMATS, WRITERS, Holds
from wsd_desk.formats.writing import write
from wsd_desk.progress import Progress
from wsd_desk.records import AnnotatedDocument, Concept, Definition


@dataclass(frozen=True)
class Exported:
    """An export reports where it wrote, the content of its data card, and its remarks."""

    path: Path
    card_path: Path
    card: Card
    report: Report

    def lines(self, places: int = 5) -> list[str]:
        card = self.card
        done = "Wrote marks that no person has checked" if card.get("silver") else "Exported"
        lines = [f"{done} to {self.path}. Documents: {card['documents']:,}; mentions: {card['mentions']:,}."]
        for what in ("documents", "mentions") if card["splits"] else ():
            lines.append(
                f"{what.capitalize()} by part: {_counts({p: n[what] for p, n in card['parts'].items()})}."
            )
        lines += warnings(card)
        if card["left_out"]:
            lines.append(f"Mentions left out: {_counts(card['left_out'])}.")
        if card.get("documents_left_out"):
            lines.append(f"Documents left out: {_counts(card['documents_left_out'])}.")
        return [*lines, *self.report.lines(places), f"The data card is {self.card_path}."]


class CorpusWriter:
    """This writes one corpus. With no `format`, the target's suffix chooses it. With an `assigner`, it is a folder."""

    def __init__(
        self,
        target: Path | str,
        format: str,
        report: Report,
        *,
        assigner: PartAssigner | None = None,
        simplify: bool = False,
        overwrite: bool = False,
    ) -> None:
        self.target = Path(target).expanduser().resolve()
        plain = uncompressed(self.target)
        self.format = format.lower() or next(
            (n for n in WRITERS if FORMATS[n].suffix == plain.suffix.lower() != ""), "jsonl"
        )
        if self.format not in WRITERS:
            raise DeskError(f"There is no format “{self.format}”. Choose from {', '.join(WRITERS)}.")
        if plain != self.target and (assigner or not FORMATS[self.format].suffix):
            raise DeskError(f"{self.target}: this corpus is a folder, so its name cannot end in .gz.")
        self.holds, self.report = WRITERS[self.format].holds, report
        self.tally = Tally(lists_documents=not WRITERS[self.format].says_finished)
        self._assigner, self._overwrite = assigner, overwrite
        self._fitting = Fitting(self.format, report, simplify)

    def relabelling(
        self, source: Desk | VocabularyAlone, ids: str, entity_types: str, *, cuis: bool
    ) -> Relabelling:
        """Return what gives this corpus the chosen ids and types, if its format has a place for them."""
        if cuis and ids and ids.lower() != CUI:
            raise DeskError(f"The ids are either CUIs or “{ids}”: choose one.")
        cuis = cuis and self.holds is Holds.LABELS  # the other formats have them anyway
        relabelling = Relabelling(source, ids or CUI * cuis, entity_types, self.report)
        if relabelling.is_needed and self.holds is Holds.SENSES:
            raise DeskError(
                f"{FORMATS[self.format].title} holds the vocabulary's own ids, and no entity types."
            )
        return relabelling

    def write(
        self,
        documents: Iterable[AnnotatedDocument],
        describe: Callable[[], Card],
        progress: Progress,
        *,
        names: Licence | None = None,
        readable: Callable[[Card], str] = markdown,
        read_back: bool = True,
    ) -> Exported:
        """Write the documents and their card, whole or not at all. `describe` is called once they are counted.

        With `names`, a table of the concepts goes along, as far as that licence allows.
        """
        assigner, suffix = self._assigner, FORMATS[self.format].suffix
        splits = assigner and assigner.splits
        is_folder = bool(splits) or not suffix
        with drafted(self.target, is_folder, self._overwrite) as draft:
            if self.format == "csv":
                documents = (annotated for annotated in documents if annotated.answers)
            if splits:
                draft.corpus.mkdir()
            for part, members in (assigner.deal(documents) if assigner else {"all": documents}).items():
                fitted = self.tally.count(self._fitting.fit(members), part)
                if first := next(fitted, None):
                    path = draft.corpus / f"{part}{suffix}" if splits else uncompressed(draft.corpus)
                    write(chain([first], fitted), path, self.format, progress, read_back=read_back)
                elif splits:
                    self.report.remark("Parts not written, for want of documents", part)
            card = describe()
            if not self.tally.documents:
                causes = _counts(card["left_out"] | self.report.counts)
                raise DeskError("There is nothing to export." + (f" Left out: {causes}." if causes else ""))
            compress(draft.corpus)
            if names:
                rows = (_concept_row(names.concept(id_)) for id_ in sorted(self.tally.concepts))
                write_rows(draft.beside(CONCEPTS), ("id", "name", "definition", "source"), rows)
            card |= {
                "format": self.format,
                "splits": splits and asdict(splits),
                "remarks": dict(self.report.counts),
                "files": draft.checksums(),
            }
            if self.tally.by_document:
                card[BY_DOCUMENT] = self.tally.by_document
            page = draft.beside(CARD_MARKDOWN)
            page.write_bytes(readable(card).encode())
            card["files"][page.name] = checksum(page)
            draft.beside(CARD_JSON).write_bytes(orjson.dumps(card, option=orjson.OPT_INDENT_2))
        return Exported(self.target, companion(self.target, is_folder, CARD_MARKDOWN), card, self.report)


def _counts(numbers: dict[str, int]) -> str:
    return "; ".join(f"{what} {count:,}" for what, count in numbers.items())


def _concept_row(concept: Concept) -> tuple[str, str, str, str]:
    definition = next(iter(concept.definitions), Definition(""))
    return concept.id, concept.name, definition.text, definition.source
