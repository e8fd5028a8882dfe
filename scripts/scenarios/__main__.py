"""python -m scripts.scenarios NATURAL_EARTH_FOLDER [NAME]... [--out FOLDER]"""

import argparse
from pathlib import Path

from etatmajor.formats.examples import SCENARIOS
from scripts.scenarios.atlas import atlas_text, choose_lakes
from scripts.scenarios.edges import find_borders, find_edges, find_seas
from scripts.scenarios.facts import DATA, Facts
from scripts.scenarios.natural_earth import read_layer
from scripts.scenarios.position import example_files
from scripts.scenarios.shapes import build_shapes


def build(source: Path, facts: Facts) -> dict[str, str]:
    """The files of a map and of the examples that are played on it, by path."""
    units, rivers, lakes, marine = (
        read_layer(source, layer, facts.projection) for layer in ("admin1", "rivers", "lakes", "marine")
    )
    drawn_lakes = choose_lakes(facts, lakes)
    shapes = build_shapes(facts, units, rivers)
    edges = find_edges(shapes)
    seas = find_seas(edges, marine, {key: sea["waters"] for key, sea in facts.toml("world.toml")["seas"].items()})
    return {
        f"{facts.name}/atlas.json": atlas_text(facts, shapes, edges, drawn_lakes, rivers),
        **example_files(facts, find_borders(edges, drawn_lakes), seas),
    }


def main() -> None:
    names = sorted(folder.name for folder in DATA.iterdir())
    parser = argparse.ArgumentParser(prog="python -m scripts.scenarios", description="Build the bundled campaigns.")
    parser.add_argument("source", type=Path, help="the folder of admin1, lakes, marine and rivers.geojson")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(names)} (default: all)")
    parser.add_argument("--out", type=Path, default=SCENARIOS / "campaign", help="where to write their folders")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no data for {', '.join(sorted(unknown))}")
    for name in arguments.names or names:
        for path, text in build(arguments.source, Facts(name)).items():
            (arguments.out / path).parent.mkdir(parents=True, exist_ok=True)
            (arguments.out / path).write_text(text, encoding="utf-8", newline="\n")
            print(f"{path}: {len(text.encode()):,} bytes")


if __name__ == "__main__":
    main()
