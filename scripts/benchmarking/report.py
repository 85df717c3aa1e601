"""Figures, the bars they must meet, and the tables that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Figure:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        """Not-a-number misses any bar."""
        too_low = self.at_least is not None and not self.value >= self.at_least
        too_high = self.at_most is not None and not self.value <= self.at_most
        return too_low or too_high

    def cells(self) -> list[str]:
        bars = [(">=", self.at_least), ("<=", self.at_most)]
        bar = " ".join(f"{sign} {limit:.4g}" for sign, limit in bars if limit is not None)
        verdict = "MISSED" if self.missed else "met" if bar else ""
        return [self.name, show(self.value), bar, verdict]


@dataclass
class Section:
    title: str
    figures: list[Figure] = field(default_factory=list)
    table: list[dict[str, Any]] = field(default_factory=list)  # rows with the same keys

    def __str__(self) -> str:
        parts = [f"## {self.title}"]
        if self.table:
            rows = [[show(value) for value in row.values()] for row in self.table]
            parts.append(markdown(list(self.table[0]), rows))
        if self.figures:
            rows = [figure.cells() for figure in self.figures]
            parts.append(markdown(["Figure", "Value", "Bar", "Verdict"], rows))
        return "\n\n".join(parts) + "\n"


def show(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def markdown(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    lines = [heads, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
