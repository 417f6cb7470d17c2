"""Locks around libraries that aren't thread-safe."""

import os
from threading import Lock


def fork_safe_lock() -> Lock:
    """A lock that a fork waits for. Otherwise the child would inherit it held, and hang."""
    lock = Lock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock
