"""Interpolation shared by shapes, weights and motion."""

from collections.abc import Sequence
from itertools import pairwise


def ease(value: float, start: float = 0.0, end: float = 1.0) -> float:
    """0 before `start`, 1 after `end`, and smooth in between."""
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def keyed(time: float, keys: Sequence[tuple[float, float]]) -> float:
    """Ease through (time, value) keys, never overshooting one."""
    return keys[0][1] + sum((b - a) * ease(time, start, end) for (start, a), (end, b) in pairwise(keys))


def hermite(t: float, start: float, end: float, start_slope: float, end_slope: float) -> float:
    return start + (end - start) * ease(t) + t * (1 - t) * ((1 - t) * start_slope - t * end_slope)
