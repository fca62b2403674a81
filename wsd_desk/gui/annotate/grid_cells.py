"""The grid's model holds what it shows for one mention, and a painter draws each of its cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from wsd_desk.desk.curating.scores import rank_of, score_text, share_of
from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui import theme
from wsd_desk.gui.widgets import painting
from wsd_desk.records import ConceptId, Ranking

_RANKS_SHOWN = 3, 9  # in rows of one line and of two; lower ranks would crowd the scores
_ROOM_FOR_ID = 40  # in lines of text; with less, the semantic type says more


@dataclass(frozen=True, slots=True)
class GridModel:
    """`rankings` lacks a method that is still working. A mention served blind has no `methods`."""

    senses: tuple[Sense, ...] = ()
    methods: tuple[str, ...] = ()
    rankings: Mapping[str, Ranking] = field(default_factory=dict)
    suggestion: ConceptId | None = None
    decided: tuple[ConceptId, ...] = ()
    marked: tuple[ConceptId, ...] = ()
    suggestion_tag: str = "suggested"

    def tag(self, sense: Sense) -> str:
        """Return `marked`, `decided`, the suggestion's tag or nothing."""
        tagged = {"marked": self.marked, "decided": self.decided, self.suggestion_tag: (self.suggestion,)}
        return next((tag for tag, concepts in tagged.items() if sense.concept.id in concepts), "")

    def ranked(self, method: str | None) -> list[Sense]:
        """List the senses, best first by a method. Those it has not scored stay in their own order, last."""
        scores = self.rankings[method].scores if method and method in self.rankings else {}
        return sorted(self.senses, key=lambda sense: -scores.get(sense.concept.id, float("-inf")))


class CellPainter:
    def __init__(self, painter: QPainter, font: QFont, model: GridModel) -> None:
        self._painter, self._model, self._colours = painter, model, theme.colours()
        self._font, self._bold, self._small = font, theme.scaled(font, bold=True), theme.scaled(font, 0.92)
        self._line = QFontMetrics(font).height()

    def sense(self, cell: QRectF, sense: Sense) -> None:
        """Paint a sense's key, name and origin, then its guideline and gloss: below if there is room, else beside."""
        painter, colours, concept = self._painter, self._colours, sense.concept
        top, bottom = self._beside_key(cell, sense, 2.2)
        tag, small = self._model.tag(sense), partial(painting.width_of, font=self._small)
        spare = top.width() - painting.width_of(concept.name, self._bold) - self._line
        tagged = top if bottom is None or spare > small(tag) + self._line else bottom
        spare -= small(tag) + self._line if tag and tagged is top else 0
        if spare > min(
            small(sense.origin), 4 * self._line
        ):  # the name comes first, and the card has the origin too
            origin = top.adjusted(max(top.width() * 0.62, top.width() - spare), 0, 0, 0)
            used = painting.text(painter, origin, sense.origin, colours.muted, self._small, painting.RIGHT)
            top.setWidth(top.width() - used - 8)
        if tag:
            taken = painting.pill(
                painter, tagged, tag, colours.on_accent, self._tag_colour(sense), self._small
            )
            tagged.setWidth(tagged.width() - taken)
        painting.flow(painter, top, concept.name, colours.text, self._bold, 10)
        has_room = bottom is not None or cell.width() > _ROOM_FOR_ID * self._line
        if has_room and 0 < small(sense.shown_id) <= top.width():  # half an id is none
            painting.flow(painter, top, sense.shown_id, colours.muted, self._small, 10)
        rest = top if bottom is None else bottom
        if sense.guideline:
            guide = rest.adjusted(0, 0, -rest.width() / 3, 0)
            painting.flow(painter, guide, sense.guideline, colours.open, self._small, 8)
            rest.setLeft(guide.left())
        if rest.width() > 3 * self._line:
            painting.text(painter, rest, sense.gloss, colours.muted, self._small)

    def word(self, cell: QRectF, word: str) -> None:
        painting.text(self._painter, cell, word, self._colours.muted, self._font, painting.CENTRE)

    def reason(self, column: QRectF, reason: str) -> None:
        """Wrap a method's reason for having no scores. What the column cannot hold is cut short with an ellipsis."""
        line, words = column.adjusted(4, 2, -2, 0), reason.split()
        font = theme.scaled(self._font, 0.9)
        longest = max([1, *(painting.width_of(word, font) for word in words)])
        font = theme.scaled(font, max(0.8, min(1, line.width() / longest)))
        line.setHeight(QFontMetrics(font).height())
        while words:
            taken = len(words) if line.bottom() + line.height() > column.bottom() else 1
            while (
                taken < len(words) and painting.width_of(" ".join(words[: taken + 1]), font) <= line.width()
            ):
                taken += 1
            painting.text(self._painter, line, " ".join(words[:taken]), self._colours.muted, font)
            words = words[taken:]
            line.translate(0, line.height())

    def tick(self, cell: QRectF) -> None:
        painting.state_icon(self._painter, cell.center(), 0.42 * self._line, "decided")

    def score(self, cell: QRectF, ranking: Ranking, concept: ConceptId) -> None:
        painter, colours, (rank, tied) = self._painter, self._colours, rank_of(ranking, concept)
        wins, thickness = rank == 1 and not tied, 5 if self._roomy(cell) else 2
        top = cell.center().y() - (self._line + 2 * thickness - 2) / 2
        line = QRectF(cell.left() + 7, top, cell.width() - 13, self._line)
        font, ink = (self._bold, colours.text) if wins else (self._font, colours.muted)
        place = "tie" if tied and rank == 1 else f"#{rank}"
        spare = line.width() - painting.text(
            painter, line, score_text(ranking, concept), ink, font, painting.RIGHT
        )
        if rank <= _RANKS_SHOWN[self._roomy(cell)] and painting.width_of(place, self._small) <= spare:
            painting.text(painter, line, place, colours.accent if wins else ink, self._small)
        gauge = QRectF(line.left(), round(line.bottom()) + thickness - 2, line.width(), thickness)
        painting.bar(painter, gauge, share_of(ranking, concept), colours.accent if wins else colours.muted)

    def listed(self, cell: QRectF, ranking: Ranking, sense: Sense) -> None:
        """Paint a sense with its score, in one method's own list."""
        painter, colours, concept = self._painter, self._colours, sense.concept
        top, bottom = self._beside_key(cell, sense, 2)
        rank, tied = rank_of(ranking, concept.id)
        score = f"{'tie ' if tied and rank == 1 else ''}{score_text(ranking, concept.id)}"
        used = painting.text(painter, top, score, colours.muted, self._small, painting.RIGHT)
        font = self._bold if rank == 1 and not tied else self._font
        painting.text(painter, top.adjusted(0, 0, -used - 4, 0), concept.name, colours.text, font)
        if bottom:
            painting.text(painter, bottom, f"{concept.id} · {sense.definition}", colours.muted, self._small)

    def _beside_key(self, cell: QRectF, sense: Sense, lines_wide: float) -> tuple[QRectF, QRectF | None]:
        """Draw a sense's key, and give the one or two lines of space beside it."""
        indent = lines_wide * self._line
        if sense.key:
            centre = QPointF(cell.left() + indent / 2, cell.center().y())
            painting.keycap(self._painter, centre, sense.key, self._bold, self._tag_colour(sense))
        space = cell.adjusted(indent, 3, -8, -4)
        if not self._roomy(cell):
            return space, None
        space.setHeight(space.height() / 2)
        return space, space.translated(0, space.height())

    def _roomy(self, cell: QRectF) -> bool:
        return cell.height() > 2 * self._line

    def _tag_colour(self, sense: Sense) -> str:
        colours = self._colours
        inks = {
            "marked": colours.open,
            "decided": colours.decided,
            self._model.suggestion_tag: colours.accent,
        }
        return inks.get(self._model.tag(sense), "")
