"""python -m scripts.europe NATURAL_EARTH_FOLDER [--out FOLDER]"""

import argparse
from pathlib import Path

from scripts.europe.atlas import atlas_text, choose_lakes
from scripts.europe.edges import find_borders, find_edges, find_seas
from scripts.europe.facts import read_regions, read_toml
from scripts.europe.natural_earth import read_layer
from scripts.europe.position import SIDES, orders_text, position_text
from scripts.europe.shapes import build_shapes

SCENARIO = Path(__file__).parents[2] / "src/etatmajor/scenarios/campaign/europe-1941"


def build(source: Path) -> dict[str, str]:
    """The scenario's files, by name."""
    regions = read_regions()
    rivers = read_layer(source, "rivers")
    lakes = choose_lakes(read_layer(source, "lakes"))
    shapes = build_shapes(regions, read_layer(source, "admin1"), rivers)
    edges = find_edges(shapes)
    waters = {key: sea["waters"] for key, sea in read_toml("world.toml")["seas"].items()}
    seas = find_seas(edges, read_layer(source, "marine"), waters)
    return {
        "position.toml": position_text(regions, find_borders(edges, lakes), seas),
        "atlas.json": atlas_text(regions, shapes, edges, lakes, rivers),
        **{f"{side}.txt": orders_text(side, regions) for side in SIDES},
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.europe", description="Build the Europe 1941 scenario.")
    parser.add_argument("source", type=Path, help="the folder of admin1, lakes, marine and rivers.geojson")
    parser.add_argument("--out", type=Path, default=SCENARIO, help="where to write (default: the bundled scenario)")
    arguments = parser.parse_args()
    files = build(arguments.source)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (arguments.out / name).write_text(text, encoding="utf-8", newline="\n")
        print(f"{name}: {len(text.encode()):,} bytes")


if __name__ == "__main__":
    main()
