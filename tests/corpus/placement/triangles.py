"""Exact questions about sets of triangles, each of which is an array of triangle, corner and axis."""
import numpy as np

from scoring.gltf import Floats, Integers, area_vectors

# Less steep than about 72 degrees, a face can carry something.
LEAST_LEVEL = 0.3


def close_pairs(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> tuple[Integers, Integers]:
    """The indices of the boxes of one list and of the other that meet."""
    meets = np.ones((len(low), len(other_low)), bool)
    for axis in range(3):
        meets &= (low[:, axis, None] <= other_high[:, axis]) & (high[:, axis, None] >= other_low[:, axis])
    first, second = np.nonzero(meets)
    return first, second


def box_of(corners: Floats) -> tuple[Floats, Floats]:
    """Of each triangle."""
    a, b, c = corners[:, 0], corners[:, 1], corners[:, 2]
    return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)


def dots(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", a, b)
    return products


def edges_pierce(first: Floats, second: Floats) -> bool:
    """Whether an edge of some triangle passes through the one with the same index."""
    heights = dots(first - second[:, :1], area_vectors(second)[:, None])
    pair, start = np.nonzero(heights * np.roll(heights, -1, axis=1) < 0)
    if len(pair) == 0:
        return False
    origin = first[pair, start]
    arms = second[pair] - origin[:, None]
    turns = dots(np.cross(arms, np.roll(arms, -1, axis=1)), (first[pair, (start + 1) % 3] - origin)[:, None])
    return bool(((turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)).any())


def surfaces_cross(first: Floats, second: Floats) -> bool:
    i, j = close_pairs(*box_of(first), *box_of(second))
    return len(i) > 0 and (edges_pierce(first[i], second[j]) or edges_pierce(second[j], first[i]))


def winding_number(corners: Floats, point: Floats) -> float:
    """1 within a closed solid and 0 outside. Within an open one it is the share of the view that the solid covers."""
    arms = corners - point
    a, b, c = arms[:, 0], arms[:, 1], arms[:, 2]
    la, lb, lc = np.linalg.norm(arms, axis=2).T
    below = la * lb * lc + dots(a, b) * lc + dots(b, c) * la + dots(c, a) * lb
    return float(np.arctan2(dots(a, np.cross(b, c)), below).sum() / (2 * np.pi))


def near_vertically(points: Floats, corners: Floats, gap: float) -> Integers:
    """The indices of the points that are at most `gap` straight above or below a triangle that is not too steep."""
    low, high = box_of(corners)
    reach = np.array([0, gap, 0])
    i, j = close_pairs(points - reach, points + reach, low, high)
    triangles = corners[j]
    normals = area_vectors(triangles)
    arms = triangles - points[i, None]
    following = np.roll(arms, -1, axis=1)
    turns = (arms[..., 2] * following[..., 0] - arms[..., 0] * following[..., 2]) * np.sign(normals[:, 1:2])
    rise = np.abs(normals[:, 1])
    is_level = rise > LEAST_LEVEL * np.linalg.norm(normals, axis=1)
    found: Integers = i[is_level & (turns >= -1e-12).all(axis=1) & (np.abs(dots(arms[:, 0], normals)) <= gap * rise)]
    return found


def points_on_edges(corners: Floats, low: Floats, high: Floats, step: float) -> Floats:
    """Points at most `step` apart, as far as they lie in a box."""
    starts = corners.reshape(-1, 3)
    ways = np.roll(corners, -1, axis=1).reshape(-1, 3) - starts
    counts = np.ceil(np.linalg.norm(ways, axis=1) / step).astype(np.int64) + 1
    edge = np.repeat(np.arange(len(starts)), counts)
    shares = (np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts, counts)) / counts[edge]
    points = starts[edge] + ways[edge] * shares[:, None]
    inside: Floats = points[((points >= low) & (points <= high)).all(axis=1)]
    return inside


def islands(corners: Floats) -> list[Integers]:
    """The triangles of each connected piece. Corners in one place count as joined."""
    points = corners.reshape(-1, 3)
    grid = np.round(points / (1e-6 * max(float(np.ptp(points, axis=0).max()), 1e-12))).astype(np.int64)
    vertices = np.unique(grid, axis=0, return_inverse=True)[1].reshape(-1, 3)
    labels = np.arange(vertices.max() + 1)
    while True:
        lowest = labels[vertices].min(axis=1)
        if (labels[vertices] == lowest[:, None]).all():
            return [np.flatnonzero(lowest == label) for label in np.unique(lowest)]
        np.minimum.at(labels, labels[vertices], lowest[:, None])
        labels = labels[labels]
