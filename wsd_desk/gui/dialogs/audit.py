"""The audit's dialog lists the decisions that the rest of the gold contradicts most, to be read again."""

from wsd_desk.desk.audit import Suspect, audit
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import TableDialog
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress

_MAX_LISTED = 300
_HEADINGS = "Chance", "Mention", "Decided", "Likeliest other"


def audit_gold(session: Session) -> None:
    desk, name, window = session.desk, session.desk.concept_name, session.window

    def work(progress: Progress) -> tuple[list[Suspect], list[tuple[str, ...]]]:
        suspects = audit(desk, progress=progress)
        return suspects, [
            (f"{s.chance:.0%}", s.mention.in_context(32), ", ".join(map(name, s.gold)), name(s.rival))
            for s in suspects[:_MAX_LISTED]
        ]

    def show(found: tuple[list[Suspect], list[tuple[str, ...]]]) -> None:
        suspects, rows = found
        blind = " Mentions served blind are left out." if desk.settings.blind_share else ""
        if not suspects:
            plain.inform(window, f"No gold decision has chosen among several senses yet.{blind}")
            return
        about = (
            f"{counted(len(suspects), 'gold decision')}, the least likely first, given the rest of the gold.{blind} "
            "Go through them from the selected one: Space keeps a decision, a digit changes it."
        )
        listing = TableDialog(window, "Audit the gold", about, _HEADINGS, rows, wide=1, action="Go through")
        listing.resize(1080, 560)
        if (row := listing.pick()) is not None:
            session.show_mentions([each.mention for each in suspects[row:]], "Audit")

    session.run("Auditing the gold", work, show)
