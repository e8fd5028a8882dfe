"""The regions' shapes: today's units shared out, cut to the lines of the day, tidied and simplified as one coverage."""

from collections import defaultdict
from typing import Any

import shapely
from shapely import Geometry, Polygon

from scripts.scenarios.facts import Facts, Region
from scripts.scenarios.natural_earth import Feature
from scripts.scenarios.outlines import blob, hinterlands, outline
from scripts.scenarios.projection import GRID

BACKGROUND = ""
SMALLEST_ISLAND = 150
LARGEST_LAKE = 30_000  # a larger hole in the land is a sea
TOLERANCE = 2.8

Shapes = dict[str, Geometry]
Piece = tuple[str, Polygon]
Cut = tuple[dict[str, Any], Geometry]


def build_shapes(facts: Facts, units: list[Feature], rivers: list[Feature]) -> Shapes:
    """By the region's name, with the land that is out of play under BACKGROUND."""
    plan, regions = facts.toml("cuts.toml"), facts.regions
    shapes = _share_out(regions, units)
    beyond = shapely.union_all([outline(text, rivers, facts.projection) for text in plan.get("beyond", [])])
    cuts = [cut for text in plan.get("areas", []) for cut in _divide(outline(text, rivers, facts.projection), facts)]
    cuts += [(cut, _cut_shape(cut, facts, rivers)) for cut in plan.get("cuts", [])]
    pieces = _cut(shapes, beyond, cuts, facts.projection.frame)
    shapes = _dissolve(_absorb_strays(_dissolve(pieces), regions))
    if missing := regions.keys() - shapes.keys():
        raise ValueError(f"regions with no land: {sorted(missing)}")
    return _simplify(_drop_islets(shapes))


def _share_out(regions: dict[str, Region], units: list[Feature]) -> Shapes:
    """Give each unit to the region that claims it most exactly, and among several to the one with the nearest town."""
    claimants = defaultdict(list)
    for region in regions.values():
        for claim in region.claims:
            claimants[claim].append(region)
    unknown = set(claimants)
    shares = defaultdict(list)
    for unit in units:
        claims = [(unit.country, name) for name in (unit.name, unit.group) if name] + [(unit.country, "")]
        unknown -= set(claims)
        rivals = next((claimants[claim] for claim in claims if claim in claimants), [])
        nearest = min(rivals, key=lambda region: region.town.distance(unit.shape.centroid), default=None)
        shares[nearest.name if nearest else BACKGROUND].append(unit.shape)
    if unknown:
        raise ValueError(f"not in Natural Earth: {sorted(unknown)}")
    return {name: shapely.union_all(share) for name, share in shares.items()}


def _divide(area: Geometry, facts: Facts) -> list[Cut]:
    """Share an area among the towns in it: the first takes it all, and each other cuts its own part from that."""
    inside = [region for region in facts.regions.values() if area.contains(region.town)]
    parts = hinterlands([region.town for region in inside], facts.projection.frame)
    first = inside[0].name
    others = [({"to": region.name, "from": [first]}, part) for region, part in zip(inside, parts, strict=True)]
    return [({"to": first}, area), *others[1:]]


def _cut_shape(cut: dict[str, Any], facts: Facts, rivers: list[Feature]) -> Geometry:
    regions, projection = facts.regions, facts.projection
    if unknown := {cut.get("to", BACKGROUND), *cut.get("from", [])} - {BACKGROUND, *regions}:
        raise ValueError(f"a cut names unknown regions: {sorted(unknown)}")
    if "outline" in cut:
        return outline(cut["outline"], rivers, projection)
    centre = projection.parse(cut["centre"]) if "centre" in cut else regions[cut["to"]].town.coords[0]
    return blob(centre, cut["radius"] / projection.kilometres)


def _cut(shapes: Shapes, beyond: Geometry, cuts: list[Cut], frame: Polygon) -> list[Piece]:
    """Lay all lines over each other once, so that neighbours share their vertices, then see whose each face is."""
    layers = [shape for shape in (*shapes.values(), beyond) if not shape.is_empty]
    land = shapely.union_all(layers)
    lakes = [Polygon(ring) for part in shapely.get_parts(land) for ring in part.interiors]
    lakes = [lake for lake in lakes if lake.area < LARGEST_LAKE]
    lines = shapely.boundary([*layers, frame, *(shape for _, shape in cuts)])
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines, grid_size=GRID)]))
    points = shapely.point_on_surface(faces)
    index = shapely.STRtree(points)

    def inside(shape: Geometry) -> list[int]:
        return index.query(shape, predicate="contains").tolist()

    owners = {face: _main_shore(lake, shapes) for lake in lakes for face in inside(lake)}
    for name, shape in [(BACKGROUND, beyond), *shapes.items()]:
        owners |= dict.fromkeys(inside(shape), name)
    for cut, shape in cuts:
        _hand_over(owners, inside(shape), cut)
    return [(owners[face], faces[face]) for face in sorted(inside(frame)) if face in owners]


def _hand_over(owners: dict[int, str], faces: list[int], cut: dict[str, Any]) -> None:
    for face in faces:
        if cut.get("water"):
            owners.pop(face, None)
        elif face in owners and ("from" not in cut or owners[face] in cut["from"]):
            owners[face] = cut.get("to", BACKGROUND)


def _main_shore(lake: Polygon, shapes: Shapes) -> str:
    shore = lake.buffer(1)
    near = [name for name, shape in shapes.items() if shape.intersects(shore)]
    return max(near, key=lambda name: shapely.clip_by_rect(shapes[name], *shore.bounds).area, default=BACKGROUND)


def _dissolve(pieces: list[Piece]) -> Shapes:
    groups = defaultdict(list)
    for name, piece in pieces:
        groups[name].append(piece)
    return {name: shapely.union_all(group) for name, group in groups.items()}


def _absorb_strays(shapes: Shapes, regions: dict[str, Region]) -> list[Piece]:
    """Hand a region's detached pieces to a neighbour, of its own state if there is one. Islands stay as they are."""
    pieces = [(name, part) for name, shape in shapes.items() for part in shapely.get_parts(shape)]
    largest = dict(sorted(pieces, key=lambda piece: piece[1].area))
    settled = [part is largest[name] or (name == BACKGROUND and part.area > 5000) for name, part in pieces]
    index = shapely.STRtree([part for _, part in pieces])
    states = {name: region.state for name, region in regions.items()}
    result = []
    for (name, part), stays in zip(pieces, settled, strict=True):
        near = [] if stays else [pieces[other] for other in sorted(index.query(part)) if settled[other]]
        edges = [(other, part.intersection(shape).length) for other, shape in near]
        ranked = [(states.get(other) == states.get(name), length, other) for other, length in edges if length]
        result.append((max(ranked)[2] if ranked else name, part))
    return result


def _drop_islets(shapes: Shapes) -> Shapes:
    land = shapely.get_parts(shapely.union_all(list(shapes.values())))
    kept = shapely.STRtree([part for part in land if part.area >= SMALLEST_ISLAND])
    return {
        name: shapely.MultiPolygon(
            [part for part in shapely.get_parts(shape) if kept.query(part.point_on_surface(), "within").size]
        )
        for name, shape in shapes.items()
    }


def _simplify(shapes: Shapes) -> Shapes:
    simple = shapely.coverage_simplify(list(shapes.values()), TOLERANCE)
    if not (shapely.coverage_is_valid(simple) and shapely.is_valid(simple).all()):
        raise ValueError("the shapes overlap or do not share their vertices")
    return dict(zip(shapes, shapely.normalize(simple), strict=True))
