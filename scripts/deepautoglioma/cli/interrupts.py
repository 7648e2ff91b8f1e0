"""Stopping at once on Ctrl-C, SIGTERM or SIGHUP, and leaving nothing behind.

An exception would not do: it waits for every fold that is training on another thread.
"""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import current_thread, main_thread

SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
STANDARD_ERROR = 2

_clean_ups: list[Callable[[], None]] = []


@contextmanager
def handled(handler: Callable[[int], None]) -> Iterator[None]:
    """Pass the stopping signals to a function, except any that is ignored, as under nohup.

    Parameters
    ----------
    handler : callable
        Takes the signal's number.
    """
    numbers = SIGNALS if current_thread() is main_thread() else []
    before = {n: old for n in numbers if (old := signal.getsignal(n)) not in (signal.SIG_IGN, None)}
    for number in before:
        signal.signal(number, lambda received, _: handler(received))
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)


@contextmanager
def postponed() -> Iterator[None]:
    """Finish the block before acting on a stopping signal."""
    received: list[int] = []
    with handled(received.append):
        yield
    for number in received:
        signal.raise_signal(number)


@contextmanager
def cleaning_up(clean_up: Callable[[], None]) -> Iterator[None]:
    """Call a function when the block ends, or when `stop` ends the process inside it.

    Parameters
    ----------
    clean_up : callable
        Must be safe to call twice.
    """
    _clean_ups.append(clean_up)
    try:
        yield
    finally:
        clean_up()
        _clean_ups.remove(clean_up)


def stop(number: int) -> None:
    """Clean up, say so in one line, and end the process.

    Parameters
    ----------
    number : int
        The signal that asked for it.
    """
    with handled(lambda _: None):
        for clean_up in reversed(_clean_ups):
            clean_up()
        with suppress(OSError):  # after SIGHUP the terminal is gone
            line = f"Stopped by {signal.Signals(number).name}. Unfinished work was removed.\n"
            os.write(STANDARD_ERROR, line.encode())
        end_by(number)


def end_by(number: int) -> None:
    """End as the signal itself would, so that a shell loop or a scheduler sees why.

    Parameters
    ----------
    number : int
        The signal.
    """
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is immune to its own signals
