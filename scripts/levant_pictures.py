"""Draw the pictures of the supply docs from the bundled examples.

python scripts/levant_pictures.py
"""

from pathlib import Path

from etatmajor import supply
from etatmajor.formats.examples import example_folder
from etatmajor.formats.output import write_files
from etatmajor.formats.supply import read_example, read_position
from etatmajor.reports.supply import draw_reach, draw_threats, draw_trace

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
LESSONS = {  # the picture: its position, and the corners of the part that is drawn
    "draw": ("position.toml", ("25.19", "33.27")),
    "rail": ("position.toml", ("24.10", "32.24")),
    "throw": ("throw.toml", ("27.14", "36.23")),
    "formation": ("formation.toml", ("20.18", "31.24")),
}


def pictures() -> dict[str, str]:
    levant = supply.trace(read_example("levant-1941"), "allies")
    drawn = {
        "levant": draw_trace(levant, area=("12.16", "36.33")),
        "threats": draw_threats(levant, supply.threats(levant), area=("24.19", "35.30")),
        "reach": draw_reach(levant, "Collet", supply.reach(levant, "Collet"), area=("24.19", "36.30")),
    }
    for name, (file, area) in LESSONS.items():
        result = supply.trace(read_position(example_folder("supply", "lessons") / file), "allies")
        drawn[f"lesson-{name}"] = draw_trace(result, area=area)
    return drawn


if __name__ == "__main__":
    write_files({IMAGES / f"supply-{name}.svg": picture for name, picture in pictures().items()})
