"""Match scores between pseudonymous subjects."""

from dataclasses import dataclass, field

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints

CATEGORIES = ("sheep", "goat", "wolf_lamb")
SHEEP, GOAT, WOLF_LAMB = range(3)
KINDS = ("genuine", "impostor")


@dataclass(frozen=True)
class Scores:
    """A row per comparison that gave a score.

    `reference` and `probe` index `subjects`, the enrolled ones; a probe from anyone else has an
    index beyond them. `similarity` is a distance's negative, so that higher is always more alike.
    `failed` counts the genuine and the impostor comparisons that gave no score.
    """

    subjects: list[str]
    reference: Ints
    probe: Ints
    similarity: Floats
    quality: Ints
    qualities: list[str]
    is_distance: bool = False
    failed: tuple[int, int] = (0, 0)
    layout: str = "table"
    notices: list[str] = field(default_factory=list)

    @property
    def genuine(self) -> Bools:
        return np.asarray(self.reference == self.probe)

    @property
    def sign(self) -> int:
        """Turns a similarity into the file's own score, and back."""
        return -1 if self.is_distance else 1
