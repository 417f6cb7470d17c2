"""Counting the words of a run that were found, and couldn't be read."""

from collections.abc import Iterator
from dataclasses import dataclass

from .inputs import Source


@dataclass
class Unread:
    words: int = 0
    first: Source | None = None

    def add(self, source: Source, words: int) -> None:
        self.words += words
        self.first = self.first or (source if words else None)

    def summary(self) -> Iterator[str]:
        if self.first:
            words = "1 word" if self.words == 1 else f"{self.words:,} words"
            page = f", page {self.first.page}" if self.first.page else ""
            where = f"first in {self.first.path}{page}"
            yield f"note: {words} couldn't be read, {where}; U+FFFD marks each"
