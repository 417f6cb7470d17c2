from threading import Event, current_thread, main_thread

import numpy as np

from projects_pbformer import UserError
from projects_pbformer.images import Photo
from projects_pbformer.jobs.detecting import detect_ahead


def page(name, side):
    return name, Photo(np.broadcast_to(np.uint8(0), (side, side, 3)), 1)


def test_results_keep_their_order_though_a_later_page_is_done_first():
    second_is_done = Event()

    def detect(rgb):
        if len(rgb) == 1:
            assert second_is_done.wait(30)
        second_is_done.set()
        return len(rgb)

    error = UserError("c: damaged")
    pages = [page("a", 1), page("b", 2), error, page("d", 4)]
    a, b, c, d = detect_ahead(iter(pages), detect, overlap=True)
    assert [(name, found) for name, _, found in (a, b, d)] == [("a", 1), ("b", 2), ("d", 4)]
    assert c is error


def test_a_large_page_goes_alone_and_so_does_any_without_overlap():
    def alone(overlap):
        pages = iter([page("a", 10), page("b", 3000), page("c", 10)])
        results = detect_ahead(pages, lambda _: current_thread() is main_thread(), overlap)
        return [found for *_, found in results]

    assert alone(overlap=True) == [False, True, False]
    assert alone(overlap=False) == [True, True, True]
