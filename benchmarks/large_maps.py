"""Campaigns whose maps are at the limits, written as files."""

import io
import json
import math
import random
from pathlib import Path

from PIL import Image, ImageDraw

_TERRAINS = "open", "forest", "hills", "marsh"


def scan(megapixels: int, kind: str = "JPEG", mode: str = "RGB", **options: object) -> bytes:
    height = math.isqrt(megapixels * 10**6 * 2 // 3)
    picture, chance = Image.new(mode, (height * 3 // 2, height), "wheat"), random.Random(0)
    for _ in range(1500):
        x, y, colour = chance.randrange(picture.width), chance.randrange(height), f"#{chance.randrange(2**24):06x}"
        ImageDraw.Draw(picture).ellipse((x, y, x + height / 30, y + height / 40), colour, "black", 5)
    picture.save(made := io.BytesIO(), kind, **options)
    return made.getvalue()


def write_campaign(folder: Path, regions: int, points: int = 0, image: bytes = b"") -> Path:
    """A grid with two fronts, and a formation in every other region. With `points`, an atlas has so many in all."""
    across = math.ceil(math.sqrt(regions * 1.5))
    folder.mkdir(parents=True, exist_ok=True)
    lines = ['format = 1\ndate = 1941-06-15\nsides = ["axis", "allies"]']
    if image:
        (folder / "scan").write_bytes(image)
        lines.append('image = "scan"')
    if points:
        shapes = {str(n + 1): {"polygons": [[_outline(*divmod(n, across), points // regions)]]} for n in range(regions)}
        atlas = {"size": [100 * across, 100 * math.ceil(regions / across)], "regions": shapes}
        (folder / "atlas.json").write_text(json.dumps(atlas, separators=(",", ":")), encoding="utf-8")
        lines.append('atlas = "atlas.json"')
    lines.append("[regions]")
    armies: dict[str, list[str]] = {"axis": [], "allies": []}
    for n in range(regions):
        side, front = "axis" if n % across < across / 2 else "allies", "west-north" if n < regions / 2 else "south"
        beside = [n - across, n + across, *([n - 1] if n % across else []), *([n + 1] if (n + 1) % across else [])]
        borders = json.dumps([str(other + 1) for other in beside if 0 <= other < regions])
        facts = f'name = "Place {n}", owner = "{side}", front = "{front}", terrain = "{_TERRAINS[n % 4]}"'
        lines.append(f"{n + 1} = {{ {facts}, borders = {borders} }}")
        if n % 2:
            armies[side].append(f'{n} = {{ type = "infantry", size = 1000, officer = "O{n}", region = "{n + 1}" }}')
    for side, formations in armies.items():
        lines += [f"[formations.{side}]", *formations]
    (folder / "position.toml").write_text("\n".join(lines), encoding="utf-8")
    return folder / "position.toml"


def _outline(row: int, column: int, points: int) -> list[float]:
    """A square, bent in a way that its neighbours share."""
    steps = [step / (points // 4) for step in range(points // 4)]
    square = [*((t, 0) for t in steps), *((1, t) for t in steps)]
    square += [(1 - x, 1 - y) for x, y in square]
    corners = ((100 * (column + x), 100 * (row + y)) for x, y in square)
    return [round(at, 2) for x, y in corners for at in (x + 4 * math.sin(y / 7), y + 4 * math.sin(x / 9))]
