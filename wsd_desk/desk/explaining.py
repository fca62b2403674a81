"""The evidence behind a score, as words to underline and as text."""

from __future__ import annotations

from collections.abc import Iterator

from wsd_desk.records import Clues, Evidence, Span

_UNDERLINED = 8


def evidence_spans(evidence: Evidence) -> tuple[Span, ...]:
    """The places of each section's strongest clues in favour."""
    spans: set[Span] = set()
    for section in evidence.sections:
        placed = [clue for clue in section.clues if clue.spans and (clue.value is None or clue.value > 0)]
        spans.update(span for clue in placed[:_UNDERLINED] for span in clue.spans)
    return tuple(sorted(spans))


def number(value: float | None) -> str:
    if value is None:
        return ""
    digits = 0 if abs(value) >= 1000 else 2 if abs(value) >= 10 else 4 if 0 < abs(value) < 0.001 else 3
    return f"{value:.{digits}f}".replace("-", "−")


def heading(section: Clues) -> str:
    return section.title if section.total is None else f"{section.title} · sum {number(section.total)}"


def evidence_lines(evidence: Evidence) -> Iterator[str]:
    yield evidence.summary
    for section in evidence.sections:
        if section.clues:
            yield from ("", heading(section))
        for clue in section.clues:
            detail = f"  ({clue.detail})" if clue.detail else ""
            yield f"{number(clue.value):>9}  {clue.label}{detail}"
    if evidence.paths:
        yield from ("", "Paths", *(f"  {' → '.join(path)}" for path in evidence.paths))
