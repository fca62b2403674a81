"""Worker processes that never outlive the program."""

import multiprocessing
import os
import signal
import threading


def follow_parent() -> None:
    """In a worker: leave Ctrl+C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
