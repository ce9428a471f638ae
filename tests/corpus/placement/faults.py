"""What can be wrong with a body: it floats, it would fall, or it is in something else."""
import itertools
from dataclasses import dataclass

import numpy as np

from placement.bodies import Body, Piece
from placement.triangles import near_vertically, points_on_edges, surfaces_cross, winding_number
from scoring.gltf import Floats, area_vectors

TOLERANCE = 0.01
# A patch of confetti rests as a whole. One flake may bridge a joint between tiles, but not hang beyond a table.
FLAKE_GAP = 0.05
# What no geometry tells: these may hang from above, and these are held upright by their lift.
HANGING = {"std.Balloon", "std.Streamer"}
BUOYANT = {"std.TetheredBalloon"}
# Under a wide sheet the winding number comes close to a half.
LEAST_WINDING = 0.55

UP = np.array([0.0, 1, 0])
AROUND = np.array([way for way in itertools.product((1, 0, -1), repeat=3) if any(way)], np.float64)
AROUND /= np.linalg.norm(AROUND, axis=1)[:, None]
# The likeliest first: what rests on a surface is free of it when it is lifted a little.
ESCAPES = np.concatenate([[UP * 1e-4, UP * -1e-4], AROUND * TOLERANCE / 4, AROUND * TOLERANCE])
COMPASS = np.stack([np.cos(np.arange(64) * np.pi / 32), np.zeros(64), np.sin(np.arange(64) * np.pi / 32)])


@dataclass(frozen=True)
class Fault:
    kind: str
    detail: str


def centre_of_mass(corners: Floats) -> Floats:
    """As of a shell, since a mesh need not be closed."""
    areas = np.linalg.norm(area_vectors(corners), axis=1)
    centre: Floats = areas @ corners.sum(axis=1) / (3 * areas.sum())
    return centre


def overhang(contacts: Floats, centre: Floats) -> float:
    """How far the centre lies outside the hull of the contacts, seen from above."""
    return float(-((contacts - centre) @ COMPASS).max(axis=0).min())


def footing_fault(corners: Floats, others: Floats, centre: Floats) -> Fault | None:
    """The same test serves for what hangs: the centre must be in line with the points that are held."""
    points = corners.reshape(-1, 3)
    contacts = points[near_vertically(points, others, TOLERANCE)]
    if len(contacts) > 0 and overhang(contacts, centre) <= 0:
        return None
    # Edges may rest on edges, or a face on a peak.
    low, high = points.min(axis=0) - TOLERANCE, points.max(axis=0) + TOLERANCE
    own, theirs = (points_on_edges(mesh, low, high, TOLERANCE / 2) for mesh in (corners, others))
    contacts = np.concatenate([own[near_vertically(own, others, TOLERANCE)],
                               theirs[near_vertically(theirs, corners, TOLERANCE)]])
    if len(contacts) == 0:
        return Fault("floats", "nothing is within 1 cm")
    beyond = overhang(contacts, centre)
    return Fault("falls", f"its centre is {beyond * 100:.1f} cm beyond its support") if beyond > TOLERANCE / 2 else None


def facing(corners: Floats, centre: Floats, sense: int) -> Floats:
    """The triangles that reach below the centre, or with a `sense` of 1 above it."""
    found: Floats = corners[((corners[..., 1] - centre[1]) * sense > -TOLERANCE).any(axis=1)]
    return found


def support_fault(kind: str, own: list[Piece], corners: Floats, others: Floats) -> Fault | None:
    heights = corners[..., 1]
    centre = centre_of_mass(corners[heights.min(axis=1) < heights.min() + 0.02] if kind in BUOYANT else corners)
    if kind in HANGING and footing_fault(corners, facing(others, centre, 1), centre) is None:
        return None
    fault = footing_fault(corners, facing(others, centre, -1), centre)
    if fault is None and np.ptp(heights) < 2 * TOLERANCE:
        # What is this flat may be strewn, and then each flake needs a support.
        for piece in own:
            held = np.zeros(len(piece.corners), bool)
            held[near_vertically(piece.corners.reshape(-1, 3), others, FLAKE_GAP) // 3] = True
            loose = 0 if held.all() else sum(not held[island].any() for island in piece.model.islands)
            if loose > 0 and len(piece.model.islands) > 3:
                return Fault("floats", f"{loose} of its {len(piece.model.islands)} flakes have nothing within 5 cm")
    return fault


def is_deep_in(point: Floats, piece: Piece) -> bool:
    """Islands count from the smallest outwards: a basin is a hollow in its counter, but a room none in its sofa."""
    if (point < piece.low + TOLERANCE).any() or (point > piece.high - TOLERANCE).any():
        return False
    lows, highs = piece.island_boxes
    around = np.flatnonzero(((lows <= point) & (point <= highs)).all(axis=1))
    inner_islands = []
    for index in around[np.argsort((highs - lows)[around].prod(axis=1))]:
        inner_islands.append(piece.model.islands[index])
        solid = piece.corners[np.concatenate(inner_islands)]
        if all(winding_number(solid, point + way * TOLERANCE) > LEAST_WINDING for way in AROUND):
            return True
    return False


def is_within(inner: Piece, outer: Piece) -> bool:
    """Of surfaces that do not cross, one point of each island tells."""
    if not ((inner.high > outer.low + TOLERANCE) & (inner.low < outer.high - TOLERANCE)).all():
        return False
    lows, highs = inner.island_boxes
    enclosed = np.flatnonzero(((lows >= outer.low - TOLERANCE) & (highs <= outer.high + TOLERANCE)).all(axis=1))
    for index in enclosed[::max(len(enclosed) // 4, 1)]:
        points = inner.corners[inner.model.islands[index]].reshape(-1, 3)
        if is_deep_in(points[np.abs(points - (outer.low + outer.high) / 2).sum(axis=1).argmin()], outer):
            return True
    return False


def cuts_into(piece: Piece, near: Floats) -> bool:
    """Whether the surfaces cross, and no move of 1 cm parts them."""
    points = near.reshape(-1, 3)
    own = piece.within(points.min(axis=0) - TOLERANCE, points.max(axis=0) + TOLERANCE)
    return all(surfaces_cross(own + escape, near) for escape in ESCAPES)


class Judge:
    def __init__(self, pieces: dict[int, Piece]) -> None:
        self.pieces = pieces
        self.nodes = np.array(list(pieces))
        self.lows = np.array([piece.low for piece in pieces.values()])
        self.highs = np.array([piece.high for piece in pieces.values()])

    def faults(self, body: Body) -> list[Fault]:
        own = [self.pieces[node] for node in body.nodes]
        low = np.min([piece.low for piece in own], axis=0) - (TOLERANCE, FLAKE_GAP, TOLERANCE)
        high = np.max([piece.high for piece in own], axis=0) + TOLERANCE
        found, surroundings = [], [np.empty((0, 3, 3))]
        for node in self.nodes[((self.lows <= high) & (self.highs >= low)).all(axis=1)]:
            if node in body.nodes:
                continue
            other = self.pieces[node]
            near = other.within(low, high)
            surroundings.append(near)
            if len(near) > 0 and any(cuts_into(piece, near) for piece in own):
                found.append(Fault("intersects", f"it cuts more than 1 cm into {other.name}"))
            elif any(is_within(piece, other) for piece in own):
                found.append(Fault("intersects", f"it is inside {other.name}"))
            elif len(near) > 0 and any(is_within(other, piece) for piece in own):
                found.append(Fault("intersects", f"it encloses a piece of {other.name}"))
        corners = np.concatenate([piece.corners for piece in own])
        fault = support_fault(body.kind, own, corners, np.concatenate(surroundings))
        return found + ([fault] if fault else [])
