"""This module goes once the window calls `AnnotateView.use_queue` with a name."""

from wsd_desk.desk.curating.serving import ListQueue


def queue(session, name):  # type: ignore[no-untyped-def]
    return name


def Listed(session, mentions, title):  # type: ignore[no-untyped-def]
    return ListQueue(session.desk, mentions, title)
