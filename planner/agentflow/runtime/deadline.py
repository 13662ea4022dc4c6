"""A wall-clock limit for calls whose own timeouts only cover silence."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def within(seconds: float, call: Callable[[], T]) -> T:
    """Return the call's result, or raise TimeoutError and leave it behind."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except BaseException as error:
            result.set_exception(error)

    # A daemon, so that an abandoned call cannot keep the process alive.
    threading.Thread(target=work, daemon=True).start()
    return result.result(seconds)
