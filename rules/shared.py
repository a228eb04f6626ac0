"""Objects that a process builds once, on first use, from its settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_built: dict[object, Any] = {}


class shared(Generic[T]):
    """Makes a function's result lazy and shared: built once, however many threads ask at once."""

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._lock = RLock()

    def __call__(self) -> T:
        if self not in _built:
            with self._lock:
                if self not in _built:
                    _built[self] = self._build()
        result: T = _built[self]
        return result

    def set(self, value: T) -> None:
        _built[self] = value


@contextmanager
def built_anew() -> Iterator[None]:
    """Sets aside all that is shared, until the block ends."""
    before = dict(_built)
    _built.clear()
    try:
        yield
    finally:
        _built.clear()
        _built.update(before)
