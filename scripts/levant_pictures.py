"""Draw the pictures of the supply docs from the bundled examples.

python scripts/levant_pictures.py
"""

from pathlib import Path

from etatmajor import supply
from etatmajor.formats.examples import example_folder
from etatmajor.formats.output import write_files
from etatmajor.formats.supply import read_example, read_plan, read_position
from etatmajor.reports.supply import draw_bill, draw_position, draw_reach, draw_threats, draw_trace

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
    plan = read_plan(example_folder("supply", "levant-1941") / "offensive.toml", levant.position, "allies")
    offensive = supply.bill(levant.position, "allies", plan)
    drawn["lesson-bill"] = draw_bill(offensive, area=("24.19", "36.32"))
    drawn["lesson-paid"] = draw_position(offensive.position, area=("27.27", "34.32"), chosen=offensive.stocks)
    return drawn


if __name__ == "__main__":
    write_files({IMAGES / f"supply-{name}.svg": picture for name, picture in pictures().items()})
