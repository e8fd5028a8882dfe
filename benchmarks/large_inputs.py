"""Campaigns and imports at their stated limits. Each maker takes a folder, and the tenths of the limit to reach."""

import random
from collections.abc import Callable
from pathlib import Path

from benchmarks import topics
from benchmarks.importing import vassal_save
from etatmajor.formats.campaign import read_example, write_position
from tests.importing import samples

_ATTACK = "Héroïque - A"


def _map(tenths: int, owner: str) -> list[str]:
    """Rows of 50 regions, a chain of seas, and straits across it. `owner` is given each region's column and row."""
    regions, seas, lines = 500 * tenths, 100 * tenths, ["[regions]"]
    for number in range(1, regions + 1):
        row, column = divmod(number - 1, 50)
        borders = [other for other in (number + 1 if column < 49 else 0, number + 50) if 0 < other <= regions]
        side = ("axis", "allies")[column % 2 if owner == "stripes" else column >= 25]
        coast = f', port = true, seas = ["s{number * seas // (regions + 1)}"]' if row % 2 == 0 else ""
        depot = ", depot = true" if number % 7 == 0 else ""
        lines.append(f'{number} = {{ owner = "{side}", borders = {borders}, rails = {borders}{coast}{depot} }}')
    lines.append("[seas]")
    lines += [f's{n} = {{ weather = "atlantic", joins = ["s{(n + 1) % seas}"] }}' for n in range(seas)]
    lines.append("[straits]")
    lines += [f't{n} = {{ seas = ["s{n}", "s{3 * n + 2}"], shores = [{n + 1}, {n + 51}] }}' for n in range(20 * tenths)]
    return lines


def _position(folder: Path, lines: list[str], armies: dict[str, dict[int, str]], arrivals: bool) -> None:
    """Each formation has the number of its region, and its order."""
    text = ["format = 1", "date = 1941-11-01", 'sides = ["axis", "allies"]', 'supply = "rail"', *lines]
    for side, army in armies.items():
        text.append(f"[formations.{side}]")
        text += [f'{n} = {{ type = "infantry", size = 2000, region = {n}, officer = "O{n}" }}' for n in army]
        if arrivals:
            text.append(f"[arrivals.{side}]")
            text += [f'{n + 5000} = {{ type = "infantry", size = 1000, region = {n}, turn = 9 }}' for n in army]
        samples.write(folder, {f"{side}.txt": "".join(f"{n} - {order}\n" for n, order in army.items())})
    samples.write(folder, {"position.toml": "\n".join(text)})


def battles(folder: Path, tenths: int) -> None:
    """5,000 regions, formations and arrivals, 1,000 seas and 200 straits. The orders begin 2,500 battles."""
    axis = {n: f"{_ATTACK} - {n + 1}" for n in range(1, 500 * tenths, 2)}
    allies = {n + 1: f"{_ATTACK} - Non" for n in axis}
    _position(folder, _map(tenths, "stripes"), {"axis": axis, "allies": allies}, arrivals=True)


def journeys(folder: Path, tenths: int) -> None:
    """The same map, with each formation sent far away: by sea, by air, or on a standing order."""
    armies: dict[str, dict[int, str]] = {"axis": {}, "allies": {}}
    regions = 500 * tenths
    for number in range(1, regions + 1):
        row, column = divmod(number - 1, 50)
        far = (number - 1 + regions // 200 * 100) % regions + 1
        way = f"Sea {far}" if row % 2 == 0 else f"March to {far}" if column % 2 else f"Air {number - 50}"
        armies["allies" if column >= 25 else "axis"][number] = f"Prudente - C - {way}"
    _position(folder, _map(tenths, "halves"), armies, arrivals=False)


def mistakes(folder: Path, tenths: int) -> None:
    """30,000 orders in 300,000 lines. Five hundred name no formation, and as many a region that is not there."""
    battles(folder, tenths)
    lines = [f"{20_000 + n} - {_ATTACK} - 2" for n in range(50 * tenths)]
    lines += [f"{2 * n + 1} - {_ATTACK} - {20_000 + n}" for n in range(50 * tenths)]
    lines += [f"{2 * n % (500 * tenths) + 1} - {_ATTACK} - Non" for n in range(2900 * tenths)]
    samples.write(folder, {"axis.txt": "".join(f"{line}\n" + "Bonsoir à tous\n\n" * 4 + "\n" for line in lines)})


def tables(folder: Path, tenths: int) -> None:
    """A table of 20,000 rows and a million cells, which changes every formation."""
    battles(folder, tenths)
    header = ["Side", "Number", "Type", "Size", "Region", "Name", *(f"Note {n}" for n in range(44))]
    rows = [
        [("allies", "axis")[n % 2], n, "infantry", 1000, n, f"Unit {n}", *(f"{n} {m}" for m in range(44))]
        for n in range(1, 500 * tenths + 1)
    ]
    blank = [[""] * 49 + ["A remark"]] * (1500 * tenths - 1)
    samples.write(folder, {"a.csv": "\n".join(",".join(map(str, row)) for row in [header, *rows, *blank])})


def topic(form: str, posts: int) -> Callable[[Path, int], None]:
    """A maker of a topic for Europe in one of the forms of `topics`. That many posts come near one of the limits."""

    def make(folder: Path, tenths: int) -> None:
        europe = read_example("europe-1941")
        written = topics.FORMS[form](topics.posts(europe, posts * tenths // 10))
        samples.write(folder, {"topic": written})
        write_position(europe, folder / "position.toml")

    return make


def tiled(folder: Path, tenths: int) -> None:
    """500,000 hexes, in four layers, of which one has roads."""
    chance, rows = random.Random(1), 100 * tenths
    ground = [chance.choices(range(1, 6), k=500) for _ in range(rows)]
    others = [[chance.choices((0, tile), (9, 1), k=500) for _ in range(rows)] for tile in (2, 4, 6)]
    samples.write(folder, {"a.tmx": samples.tmx("".join(map(samples.layer, [ground, *others])))})


def triplea(folder: Path, tenths: int) -> None:
    """10,000 territories, half of them land, with 2,000,000 points and 250 players."""
    count, players = 1000 * tenths, 25 * tenths
    names = [f"Land {n}" if n < count // 2 else f"Sea {n}" for n in range(count * 6 // 10)]
    names += [f"Water {n}" for n in range(count - len(names))]
    land = names[: count // 2]
    game = [
        '<game><info name="Large"/><map>',
        *(f'<territory name="{name}" water="{str(n >= len(land)).lower()}"/>' for n, name in enumerate(names)),
        *(
            f'<connection t1="{name}" t2="{names[other]}"/>'
            for n, name in enumerate(names)
            for other in (n + 1, n + 100)
            if other < count
        ),
        "</map><playerList>",
        *(f'<alliance player="P{n}" alliance="{("East", "West")[n % 2]}"/>' for n in range(players)),
        "</playerList><initialize><ownerInitialize>",
        *(f'<territoryOwner territory="{name}" owner="P{n % players}"/>' for n, name in enumerate(land)),
        "</ownerInitialize><unitInitialize>",
        *(
            f'<unitPlacement unitType="foot" territory="{name}" quantity="2" owner="P{n % players}"/>'
            for n, name in enumerate(land)
        ),
        "</unitInitialize></initialize></game>",
    ]
    edge = [(x, x % 2) for x in range(49)] + [(49 - y % 2, y) for y in range(2, 50)]
    ring = edge + [(49 - x, 51 - y) for x, y in edge]
    polygons = (
        f"{name}  <  {' '.join(f'({n % 100 * 52 + x},{n // 100 * 52 + y})' for x, y in ring)} >\n"
        for n, name in enumerate(names)
    )
    samples.write(folder, {"map/games/large.xml": "".join(game), "map/polygons.txt": "".join(polygons)})


def vassal(folder: Path, tenths: int) -> None:
    """50,000 pieces."""
    vassal_save(folder, 5000 * tenths)
