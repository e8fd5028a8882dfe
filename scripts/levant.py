"""Build the supply examples: levant-1941 and the lessons.

    python scripts/levant.py NATURAL_EARTH

The folder holds Natural Earth's 1:10m layers as GeoJSON: admin1.geojson, and in levant/ the places, roads, railroads,
rivers and lakes of the region.
"""

import sys
from dataclasses import replace
from pathlib import Path

from levant_map import build_map

from etatmajor.formats.examples import SCENARIOS
from etatmajor.formats.output import write_files
from etatmajor.formats.supply import parse_position, position_to_toml
from etatmajor.supply import Position

HEADER = """\
# Northern Palestine and southern Syria in mid-June 1941, at five miles a hex.
# This is not the published game's map. It is our own, made with Natural Earth (public domain) and sketched relief.
"""
TRY = """\
# The costs and the forces are made up to show the rules, and are no order of battle. Try:
#
#     etatmajor supply trace position.toml --side allies --report report

"""
COSTS = """
map = { first = "1.1", last = "1.1", low_columns = "even", terrain = "open" }
[costs]
open = { leg = 1, track = 1, truck = 1 }
desert = { leg = 1, track = 1, truck = 2 }
hills = { leg = 1, track = 2, truck = 2 }
rough = { leg = 2, track = 2, truck = 4 }
lava = { leg = 3, track = "no", truck = "no" }
mountain = { leg = 3, track = "no", truck = "no" }
swamp = { leg = 2, track = "no", truck = "no" }
lake = { leg = "no", track = "no", truck = "no" }
sea = { leg = "no", track = "no", truck = "no" }
river = { leg = 1, track = 2, truck = "no" }
wadi = { leg = 0, track = 1, truck = 2 }
road = { leg = 0.5, track = 0.5, truck = 0.5 }
trail = { leg = 1, track = 1, truck = 1 }
rail = { leg = 1, track = 1, truck = 1 }
"""
TITLE = "Levant, June 1941"
NOTE = "Our own map, made with Natural Earth: not that of the published game."
FORCES = """
[sides.allies]
sources = ["13.22", "26.10"]
stations = [
  "10.12", "12.10", "12.17", "13.22", "14.15", "15.23", "17.19", "20.18", "21.20", "26.10", "28.12", "28.20", "30.15",
]
dumps = { "24.26" = 1, "28.20" = 8, "15.23" = 12 }
extenders = [{ hex = "20.24", range = 10, mobility = "truck" }]
rail_capacity = 2

[sides.allies.transports]
Lorries = { hex = "15.23", points = 2 }
"Desert column" = { hex = "28.20" }
Mules = { hex = "21.27", allowance = 10, mobility = "leg" }

[sides.allies.units]
# The coast
"7 Aus" = { hex = "16.28", hq = { range = 8, mobility = "truck", division = "7 Aus" }, nation = "Australia" }
"2/14" = { hex = "18.31", re = 0.5, rating = 4, formation = "21 Bde", division = "7 Aus", nation = "Australia" }
"2/16" = { hex = "17.30", re = 0.5, rating = 4, formation = "21 Bde", division = "7 Aus", nation = "Australia" }
"2/27" = { hex = "19.31", re = 0.5, rating = 4, formation = "21 Bde", division = "7 Aus", nation = "Australia" }
"6 Cav" = { hex = "17.30", re = 0.5, rating = 3, nation = "Australia", mobility = "track" }
"2/4 Fd" = { hex = "17.29", rating = 3, can_attack = false, division = "7 Aus", nation = "Australia", barrage = 12 }
"11 Cdo" = { hex = "16.26", re = 0.5, rating = 5, mode = "reserve", nation = "Britain" }
"Cheshire" = { hex = "18.29", re = 0.5, rating = 2, nation = "Britain" }
# The hills
"2/25" = { hex = "21.28", re = 0.5, rating = 4, formation = "25 Bde", division = "7 Aus", nation = "Australia" }
"2/31" = { hex = "21.31", re = 0.5, rating = 4, formation = "25 Bde", division = "7 Aus", nation = "Australia" }
"2/33" = { hex = "22.28", re = 0.5, rating = 4, formation = "25 Bde", division = "7 Aus", nation = "Australia" }
"2/2 Pnr" = { hex = "21.28", re = 0.5, rating = 3, nation = "Australia", engineer = true }
"2/5 Fd" = { hex = "21.27", rating = 3, can_attack = false, division = "7 Aus", nation = "Australia", barrage = 12 }
"Greys" = { hex = "20.29", re = 0.5, rating = 3, nation = "Britain", mobility = "truck" }
"2/3 MG" = { hex = "22.24", re = 0.5, rating = 3, nation = "Australia", mobility = "truck" }
"1 R Fus" = { hex = "24.26", rating = 3, nation = "Britain" }
"9 Fd" = { hex = "24.26", rating = 2, can_attack = false, nation = "Britain", mobility = "truck", barrage = 9 }
"Royals" = { hex = "24.26", re = 0.5, rating = 3, nation = "Britain", mobility = "truck" }
# The road to Damascus
"Gentforce" = { hex = "29.25", hq = { range = 6, mobility = "truck" }, nation = "France" }
"3/1 Punj" = { hex = "29.29", re = 0.5, rating = 4, formation = "5 Ind Bde", nation = "India" }
"4/6 Raj" = { hex = "30.29", re = 0.5, rating = 4, formation = "5 Ind Bde", nation = "India" }
"1 Fd" = { hex = "30.28", rating = 3, can_attack = false, nation = "Britain", mobility = "truck", barrage = 9 }
"13 DBLE" = { hex = "31.29", rating = 4, formation = "1 DLFL", nation = "France", mobility = "truck" }
"BM 1" = { hex = "31.28", rating = 3, formation = "1 DLFL", nation = "France", mobility = "truck" }
"BM 2" = { hex = "31.28", rating = 3, formation = "1 DLFL", nation = "France", mobility = "truck" }
"Collet" = { hex = "33.28", re = 0.5, rating = 2, nation = "France" }
# The Hauran
"TJFF" = { hex = "28.20", rating = 2, steps = 2, nation = "Transjordan" }
"BM 4" = { hex = "29.21", rating = 3, nation = "France" }
"Yeomanry" = { hex = "33.18", re = 0.5, rating = 2, nation = "Britain" }
"Arab Legion" = { hex = "35.17", re = 0.5, rating = 3, mode = "move", nation = "Transjordan" }
# The reserves
"6 Div" = { hex = "17.17", hq = { range = 10, mobility = "truck" }, mode = "strat", nation = "Britain" }
"Queen's" = { hex = "23.21", re = 0.5, rating = 3, formation = "16 Bde", nation = "Britain" }
"Leicester" = { hex = "20.22", re = 0.5, rating = 3, mode = "move", formation = "16 Bde", nation = "Britain" }
"King's Own" = { hex = "31.17", re = 0.5, rating = 3, mode = "move", formation = "16 Bde", nation = "Britain" }
"I Corps" = {hex = "15.21", hq = { range = 8, move_range = 4, mobility = "truck" }, mode = "move", nation = "Australia"}
"2/3" = { hex = "14.15", re = 0.5, rating = 4, mode = "strat", formation = "17 Bde", nation = "Australia" }
"2/5" = { hex = "14.15", re = 0.5, rating = 4, mode = "strat", formation = "17 Bde", nation = "Australia" }
"57 LAA" = { hex = "13.22", re = 0.5, rating = 2, can_attack = false, nation = "Britain", mobility = "truck" }
"5 Cav" = { hex = "17.13", re = 2, rating = 2, steps = 2, nation = "Britain" }
"Garrison" = { hex = "26.10", rating = 1, nation = "Transjordan" }

[sides.vichy]
sources = ["19.33", "29.33"]
stations = ["30.23", "30.30", "31.31"]
dumps = { "31.31" = 10, "34.21" = 3 }
rail_capacity = 1

[sides.vichy.transports]
Camions = { hex = "31.31", points = 2 }

[sides.vichy.units]
# The coast
"Liban" = { hex = "19.33", hq = { range = 8, mobility = "leg" } }
"1/6 REI" = { hex = "18.32", re = 0.5, rating = 4, formation = "6 REI" }
"2/6 REI" = { hex = "19.32", re = 0.5, rating = 4, formation = "6 REI" }
"3/6 REI" = { hex = "21.32", re = 0.5, rating = 4, formation = "6 REI" }
"1/22 RTA" = { hex = "18.32", re = 0.5, rating = 3, formation = "22 RTA" }
"2/22 RTA" = { hex = "20.33", re = 0.5, rating = 3, formation = "22 RTA" }
"3/22 RTA" = { hex = "22.32", re = 0.5, rating = 3, formation = "22 RTA" }
"RACL" = { hex = "19.33", rating = 3, can_attack = false, mobility = "truck", barrage = 9 }
"1 BCL" = { hex = "21.33", re = 0.5, rating = 1 }
# Mount Hermon
"Hermon" = { hex = "25.31", hq = { range = 8, mobility = "leg" } }
"1/29 RTA" = { hex = "22.30", re = 0.5, rating = 3, formation = "29 RTA" }
"2/29 RTA" = { hex = "22.29", re = 0.5, rating = 3, formation = "29 RTA" }
"3/29 RTA" = { hex = "23.29", re = 0.5, rating = 3, formation = "29 RTA" }
"6 RCA" = { hex = "22.30", re = 0.5, rating = 3, mobility = "track" }
"2 BCL" = { hex = "24.31", re = 0.5, rating = 1, mode = "move" }
"8 Spahis" = { hex = "24.29", re = 0.5, rating = 3 }
# The raid on Kuneitra
"7 RCA" = { hex = "25.26", re = 0.5, rating = 4, mobility = "track" }
"3/17 RTS" = { hex = "23.26", re = 0.5, rating = 3, formation = "17 RTS" }
"1/17 RTS" = { hex = "24.25", re = 0.5, rating = 3, formation = "17 RTS" }
"2/17 RTS" = { hex = "27.28", re = 0.5, rating = 3, formation = "17 RTS" }
"Tcherkess" = { hex = "26.27", re = 0.5, rating = 2, mode = "move" }
# Damascus
"Syrie" = { hex = "31.31", hq = { range = 10, mobility = "truck" } }
"1/24 Col" = { hex = "30.30", re = 0.5, rating = 4, formation = "24 Col" }
"2/24 Col" = { hex = "31.30", re = 0.5, rating = 4, formation = "24 Col" }
"3/24 Col" = { hex = "30.23", re = 0.5, rating = 4, formation = "24 Col" }
"5/1 RTM" = { hex = "29.30", re = 0.5, rating = 4 }
"1 Spahis" = { hex = "32.30", re = 0.5, rating = 3 }
"4 Spahis" = { hex = "33.31", re = 0.5, rating = 3, mode = "move" }
"RAML" = { hex = "30.31", rating = 3, can_attack = false, mobility = "truck", barrage = 12 }
"1 BdL" = { hex = "31.31", re = 0.5, rating = 1 }
"2 BdL" = { hex = "31.31", re = 0.5, rating = 1 }
"3 BdL" = { hex = "28.31", re = 0.5, rating = 1, mode = "disorganized" }
"Gardes" = { hex = "29.33", re = 0.5, rating = 1, can_attack = false }
"Méharistes" = { hex = "35.30", re = 0.5, rating = 2 }
# The Jebel Druze
"Djebel" = { hex = "34.21", hq = { range = 6, mobility = "leg" } }
"1/16 RTT" = { hex = "34.21", re = 0.5, rating = 3, formation = "16 RTT" }
"2/16 RTT" = { hex = "31.22", re = 0.5, rating = 3, formation = "16 RTT" }
"3/16 RTT" = { hex = "34.20", re = 0.5, rating = 3, formation = "16 RTT" }
"Druzes" = { hex = "35.19", re = 0.5, rating = 2 }
"5 BdL" = { hex = "35.22", re = 0.5, rating = 1 }
"""

LESSONS = {
    "position.toml": """
title = "Lesson 1: a direct draw"

[sides.allies]
sources = ["26.10"]

[sides.allies.units]
"2/14" = { hex = "28.25", re = 0.5, rating = 4 }
"2/16" = { hex = "29.27", re = 0.5, rating = 4 }

[sides.vichy.units]
"3/24 Col" = { hex = "30.23", re = 0.5, rating = 4 }
""",
    "throw.toml": """
title = "Lesson 2: a throw"

[sides.allies]
sources = ["26.10"]

[sides.allies.units]
"7 Aus" = { hex = "30.17", hq = { range = 8, mobility = "truck", division = "7 Aus" } }
"2/14" = { hex = "35.22", re = 0.5, rating = 4, division = "7 Aus" }
"2/16" = { hex = "35.23", re = 0.5, rating = 4, division = "7 Aus" }

[sides.vichy.units]
"3/24 Col" = { hex = "30.23", re = 0.5, rating = 4 }
""",
    "formation.toml": """
title = "Lesson 3: a formation"

[sides.allies]
sources = ["26.10", "13.22"]
dumps = { "21.20" = 4 }

[sides.allies.units]
"2/25" = { hex = "29.22", re = 0.5, rating = 4, formation = "25 Bde" }
"2/31" = { hex = "28.23", re = 0.5, rating = 4, formation = "25 Bde" }
"2/33" = { hex = "23.22", re = 0.5, rating = 4, formation = "25 Bde" }

[sides.vichy.units]
"3/24 Col" = { hex = "30.23", re = 0.5, rating = 4 }
""",
}


def example_files(natural_earth: Path) -> dict[Path, str]:
    board = build_map(natural_earth, parse_position(COSTS).map.costs)
    levant, lessons = SCENARIOS / "supply/levant-1941", SCENARIOS / "supply/lessons"
    campaign = Position(replace(board, bridged={"river": "none"}), {}, title=TITLE, note=NOTE)
    return {
        levant / "position.toml": HEADER + TRY + position_to_toml(campaign) + FORCES,
        lessons / "map.toml": HEADER + "\n" + position_to_toml(Position(board, {})),
        **{lessons / name: f'format = 1\nmap = "map.toml"{text}' for name, text in LESSONS.items()},
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_files(example_files(Path(sys.argv[1])))
