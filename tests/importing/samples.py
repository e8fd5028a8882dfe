"""Small files of each format, written for these tests."""

import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

from etatmajor.formats.importing import read_import, write_import
from etatmajor.formats.supply import read_position


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def said(found):
    return "\n".join(map(str, found.warnings))


def imported(path, out, module=None):
    """What was understood, and the supply position that it wrote."""
    found = read_import(path, module=module, folder=out)
    write_import(found, out)
    return found, read_position(out / "position.toml")


def png(width, height, colour=lambda x, y: 200):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(bytes([0, *(colour(x, y) for x in range(width))]) for y in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def gif(width, height, colour=lambda x, y: 200):
    """Not compressed: with 128 greys each code is a byte, as long as the table is cleared often."""
    pixels = bytes(colour(x, y) // 2 for y in range(height) for x in range(width))
    codes = b"".join(b"\x80" + pixels[at : at + 100] for at in range(0, len(pixels), 100)) + b"\x81"
    blocks = b"".join(bytes([len(part := codes[at : at + 255])]) + part for at in range(0, len(codes), 255))
    head = b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF6, 0, 0) + bytes(2 * (n // 3) for n in range(384))
    return head + b"," + struct.pack("<HHHHB", 0, 0, width, height, 0) + b"\x07" + blocks + b"\0;"


# TripleA: Nord, Évora and Sud in a row, a town inside Nord, and an island. A canal joins the two seas.

GAME = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game><info name="Isthmus 1914"/>
<map>
<territory name="Nord"/><territory name="Évora"/><territory name="Sud"/><territory name="Old Town"/>
<territory name="Isle"/><territory name="Peak"/>
<territory name="West Sea" water="true"/><territory name="East Sea" water="true"/><territory name="Deep" water="true"/>
<connection t1="Nord" t2="Évora"/><connection t1="Évora" t2="Nord"/><connection t1="Évora" t2="Sud"/>
<connection t1="Old Town" t2="Nord"/><connection t1="Nord" t2="West Sea"/><connection t1="Isle" t2="Deep"/>
<connection t1="West Sea" t2="East Sea"/><connection t1="East Sea" t2="Deep"/><connection t1="Sud" t2="East Sea"/>
</map>
<playerList><alliance player="Reds" alliance="Central Powers"/><alliance player="Pinks" alliance="Central Powers"/>
<alliance player="Blues" alliance="Entente"/><alliance player="Greys" alliance="Neutral_True"/></playerList>
<attachmentList>
<attachment attachTo="Nord" type="territory"><option name="capital" value="Reds"/><option name="victoryCity" value="1"/>
<option name="territoryEffect" value="Forest:Mountain"/><option name="territoryEffect" value="Tundra"/></attachment>
<attatchment attachTo="Peak" type="territory"><option name="isImpassable" value="true"/></attatchment>
<attachment attachTo="West Sea" type="territory"><option name="canalName" value="Cut"/>
<option name="landTerritories" value="Nord:Évora"/></attachment>
<attachment attachTo="East Sea" type="territory"><option name="canalName" value="Cut"/>
<option name="landTerritories" value="Nord:Évora"/></attachment>
<attachment attachTo="tank" type="unitType"><option name="canBlitz" value="true"/></attachment>
<attachment attachTo="plane" type="unitType"><option name="isAir" value="true"/></attachment>
</attachmentList>
<initialize><ownerInitialize>
<territoryOwner territory="Nord" owner="Reds"/><territoryOwner territory="Évora" owner="Pinks"/>
<territoryOwner territory="Sud" owner="Blues"/><territoryOwner territory="Isle" owner="Blues"/>
<territoryOwner territory="Peak" owner="Blues"/><territoryOwner territory="Old Town" owner="Greys"/>
</ownerInitialize><unitInitialize>
<unitPlacement unitType="foot" territory="Nord" quantity="3" owner="Reds"/>
<unitPlacement unitType="plane" territory="Nord" quantity="9" owner="Reds"/>
<unitPlacement unitType="tank" territory="Évora" quantity="8" owner="Reds"/>
<unitPlacement unitType="foot" territory="Sud" quantity="1" owner="Blues"/>
<unitPlacement unitType="tank" territory="Sud" quantity="1" owner="Blues"/>
</unitInitialize></initialize></game>
"""
POLYGONS = """Nord  <  (100,0) (199,0) (199,99) (100,99) >
Évora  <  (100,101) (199,101) (199,199) (100,199) >
Sud  <  (100,201) (199,201) (199,299) (100,299) >
Old Town  <  (140,30) (170,30) (170,60) (140,60) >
Isle  <  (250,200) (290,200) (290,240) (250,240) >  <  (250,260) (280,260) (280,290) >
Legend  <  (0,0) (9,0) (9,9) >
"""
TRIPLEA = {
    "map/games/isthmus.xml": GAME,
    "map/polygons.txt": POLYGONS,
    "map/centers.txt": "Nord  (120,80)\nPeak  (40,250)\nWest Sea  (50,50)\nSUD  (1,1)\n",
    "map/map.properties": '# size\nmap.width=300\nmap.height = "320"\n',
}


# Tiled

TILESET = """<tileset firstgid="1" name="ground">
<tile id="0" type="Clear"/><tile id="1" class="Dense Forest"/><tile id="2"><image source="art/hexWater_02.png"/></tile>
<tile id="3"><properties><property name="Biome" type="class"><properties><property name="kind" value="Marécage"/>
</properties></property><property name="truck" value="5/2"/></properties></tile>
<tile id="4" type="Lava"/><tile id="5" type="road"/></tileset>"""


def tmx(layers, axis="x", index="odd", tileset=TILESET, infinite=0):
    size = 'tilewidth="40" tileheight="36"' if axis == "x" else 'tilewidth="36" tileheight="40"'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map orientation="hexagonal" {size} hexsidelength="20" staggeraxis="{axis}" staggerindex="{index}"
 infinite="{infinite}">{tileset}{layers}</map>"""


def layer(rows, more=""):
    cells = ",\n".join(",".join(map(str, row)) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer {size} {more}><data encoding="csv">\n{cells}\n</data></layer>'


def tmj(layers, **more):
    forest = {"id": 1, "properties": [{"name": "look", "type": "class", "value": {"terrain": "Dense Forest"}}]}
    tiles = [{"id": 0, "type": "Clear"}, forest, {"id": 2, "image": "art/hexWater_02.png"}]
    shape = {"tilewidth": 40, "tileheight": 36, "hexsidelength": 20, "staggeraxis": "x", "staggerindex": "odd"}
    tilesets = [{"firstgid": 1, "tiles": tiles}]
    return json.dumps({"layers": layers, "orientation": "hexagonal", "tilesets": tilesets} | shape | more)


# VASSAL

PASSWORD = "s3same-ouvre-toi"
NUMBERING = "VASSAL.build.module.map.boardPicker.board.mapgrid.HexGridNumbering"


def join(delimiter, *tokens):
    escaped = (str(token).replace(delimiter, "\\" + delimiter) for token in tokens)
    return delimiter.join(f"'{token}'" if token.endswith("\\") else token for token in escaped)


def nest(links):
    return links[0] if len(links) == 1 else join("\t", links[0], nest(links[1:]))


def state(traits=(), at=("null", 0, 0)):
    return nest([*(own for _, own in traits), join(";", *at, "")])


def piece(number, name, *traits, at=("null", 0, 0), image=""):
    """A trait is its type and its state."""
    kind = nest([*(own for own, _ in traits), join(";", "piece", "", "", image, name)])
    return join("/", "+", number, kind, state(traits, at))


def stack(number, x, y, *members, map="Main"):
    return join("/", "+", number, "stack", join(";", map, x, y, *members, "@@-1"))


def mark(**values):
    return "mark;" + join(",", *values), join(",", *values.values())


def faces(level, *names, layer="Mode", follows=""):
    images = join(",", *(f"face{number}.png" for number, _ in enumerate(names)))
    follow = [str(bool(follows)).lower(), follows, 1]
    return join(";", "emb2", *[""] * 15, images, join(",", *names), "true", layer, "", "", *follow), level


def game(*commands, boards="West\t0\t0", steps=()):
    start = join("\x1b", "begin_save", join("\x1b", *commands, f"MainBoardPicker\t{boards}"), "end_save")
    return join("\x1b", start, f"PLAYER\t{PASSWORD}\tAnne\tAxis", *(f"LOG\t{step}" for step in steps))


def obfuscated(text, key=0x5A):
    return b"!VCSK" + bytes([key, *(byte ^ key for byte in text.encode())]).hex().encode()


def vsav(text, version="1"):
    about = f"<data><name>Steppe</name><version>{version}</version></data>"
    return zipped({"savedGame": obfuscated(text), "moduledata": about})


def element(tag, *children, **keys):
    return f"<{tag} " + " ".join(f'{key}="{value}"' for key, value in keys.items()) + f">{''.join(children)}</{tag}>"


def numbering(**keys):
    return element(NUMBERING, **{"hOff": 1, "vOff": 1, "stagger": "false"} | keys)


def hex_grid(*children, **keys):
    """Columns are 30 pixels apart and rows 34."""
    return element("a.HexGrid", *children, **{"x0": 15, "y0": 17, "dx": 30, "dy": 34} | keys)


def centre(column, row, edge=0):
    return edge + 15 + 30 * column, edge + 17 + 34 * row + 17 * (column % 2)


def board(*children, name="West", **keys):
    return element(
        "a.Board", *(children or [hex_grid(numbering())]), name=name, **keys or {"width": 300, "height": 204}
    )


def build_file(*boards, edge=0):
    picker = element("a.BoardPicker", *(boards or [board()]))
    main = element("a.Map", picker, mapName="Main", edgeWidth=edge, edgeHeight=edge)
    card = element("a.Map", element("a.BoardPicker", element("a.Board", name="Card")), mapName="Card")
    roster = element("a.PlayerRoster", "<entry>Axis</entry><entry>Soviet</entry>")
    return element("VASSAL.build.GameModule", roster, card, main, name="Steppe", version="1")
