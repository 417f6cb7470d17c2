"""Working on a large page a part at a time, so that memory doesn't grow with the page."""


def chunks(count: int, size: int = 512) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]
