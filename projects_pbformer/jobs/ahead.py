"""Working ahead on other threads, with the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

_THREADS = 2


def map_ahead[T, R](
    work: Callable[[T], R], items: Iterable[T], ahead: int, alone: Callable[[T], bool] | None = None
) -> Iterator[R]:
    """As ``map``, with so many items begun early. One that goes ``alone`` waits for its turn."""
    with ThreadPoolExecutor(_THREADS) as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            if shared := not (alone and alone(item)):
                waiting.append(pool.submit(work, item))
            while len(waiting) > ahead * shared:
                yield waiting.popleft().result()
            if not shared:
                yield work(item)
            del item  # or it stays in memory while the next is made
        while waiting:
            yield waiting.popleft().result()
