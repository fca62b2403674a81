"""Removing documents and imports, and counting what goes and what stays."""

from dataclasses import dataclass

from wsd_desk.phrases import counted
from wsd_desk.project.entries import ANSWERS, DocumentLog, Slot, standing
from wsd_desk.project.store import Project, Writer


@dataclass
class Removed:
    """This counts what went out of sight with a document, an import or a merge."""

    documents: int = 0
    decisions: int = 0
    kept_documents: int = 0
    """These documents stay only because curators have made `kept_decisions` in them."""
    kept_decisions: int = 0

    @property
    def summary(self) -> str:
        text = f"Removed {counted(self.documents, 'document')} and {counted(self.decisions, 'decision')}."
        kept = counted(self.kept_documents, "document"), counted(self.kept_decisions, "decision")
        return (
            f"{text} Kept {kept[0]} in which curators have made {kept[1]}." if self.kept_documents else text
        )


def remove_document(writer: Writer, log: DocumentLog) -> Removed:
    """Hide a document with the decisions that it has. One that arrives later brings it back."""
    writer.set(Slot("document", "", log.document.hash), None)
    writer.set(Slot("removal", "", log.document.hash), sorted(log.decided) or None)
    return Removed(1, len(_answers(log)))


def count_removed(project: Project, batch: str) -> Removed:
    """Count what an import or merge that no longer stands took with it."""
    removed, (numbers, imports) = Removed(), project.brought_by(batch)
    for before, after in zip(project.logs(numbers, {batch, *imports}), project.logs(numbers), strict=True):
        removed.documents += before.present and not after.present
        removed.decisions += len(_answers(before) - _answers(after))
        if before.imported and after.present and not after.imported:
            removed.kept_documents += 1
            removed.kept_decisions += len(after.decided)
    return removed


def _answers(log: DocumentLog) -> set[str]:
    answers = (entry for entry in standing(log.entries) if entry.kind in ANSWERS and log.present)
    return {entry.answer_key for entry in answers}
