"""Focal sets, and how Dempster's rule and projection carry mass between them.

The sets do not depend on the evidence, only their masses do. So all the set algebra is done once,
and leaves sums of products.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import prod
from typing import NoReturn

import numpy as np

from tewa.core.arrays import Bools, Floats, Ints
from tewa.core.engines.document import refuse

MAX_SETS = 2048
MAX_PAIRS = 65_536
MAX_CELLS = 50_000_000
_PRODUCTS_AT_ONCE = 1_000_000

# Variable → its number of states, in order of name.
Frame = dict[str, int]


@dataclass(frozen=True)
class FocalSets:
    frame: Frame
    sets: Bools  # (sets, *frame)

    def extended(self, frame: Frame) -> Bools:
        """Broadcasts over a frame that holds this one."""
        return self.sets.reshape(len(self.sets), *(self.frame.get(name, 1) for name in frame))


VACUOUS = FocalSets({}, np.ones(1, bool))


@dataclass(frozen=True)
class Combination:
    """Each result set takes the products `left[i] × right[i]` from its start to the next one's."""

    left: Ints
    right: Ints
    starts: Ints

    def masses(self, left: Floats, right: Floats) -> Floats:
        """All three are (sets, cases). The empty set keeps its mass, which is the conflict."""
        result = np.empty((len(self.starts), left.shape[1]))
        step = _PRODUCTS_AT_ONCE // len(self.left)
        for start in range(0, left.shape[1], step):
            cases = slice(start, start + step)
            products = left[self.left, cases] * right[self.right, cases]
            result[:, cases] = np.add.reduceat(products, self.starts, axis=0)
        return result


def joint_frame(*frames: Mapping[str, int]) -> Frame:
    return dict(sorted({name: size for frame in frames for name, size in frame.items()}.items()))


def check_size(frame: Frame, sets: int) -> None:
    if sets > MAX_PAIRS or sets * prod(frame.values()) > MAX_CELLS:
        _too_large(frame, sets)


def combine(
    left: FocalSets, right: FocalSets, keep: Collection[str]
) -> tuple[FocalSets, Combination]:
    """Intersect every pair of sets, and project onto the variables in `keep`."""
    frame = joint_frame(left.frame, right.frame)
    pairs = len(left.sets) * len(right.sets)
    check_size(frame, pairs)
    met = left.extended(frame)[:, np.newaxis] & right.extended(frame)
    dropped = tuple(axis for axis, name in enumerate(frame, 2) if name not in keep)
    projected = np.asarray(met.any(axis=dropped)).reshape(pairs, -1)

    packed = np.packbits(projected, axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, result = np.unique(keys, return_index=True, return_inverse=True)
    if len(first) > MAX_SETS:
        _too_large(frame, len(first))
    order = np.argsort(result, kind="stable")
    starts = np.searchsorted(result[order], np.arange(len(first)))
    kept = {name: size for name, size in frame.items() if name in keep}
    sets = FocalSets(kept, projected[first].reshape(len(first), *kept.values()))
    return sets, Combination(order // len(right.sets), order % len(right.sets), starts)


def _too_large(frame: Frame, sets: int) -> NoReturn:
    refuse(
        f"too large to solve exactly: {sets:,} focal sets over {', '.join(frame)}; "
        "put a mediating variable between them, or use fewer rules",
        "rules",
    )
