"""A small front that many tests share.

1 Minsk — 2 Saint-Lô — 3 Côte-d'Or — 4 Vyazma       5 is neutral, and borders 2
6 Brest, a port, borders 1; 7 Le Havre is on its sea
"""

from etatmajor.campaign import resolve
from etatmajor.core.dice import GivenDice
from etatmajor.formats.campaign import parse_orders, parse_position

TOML = """\
format = 1
date = 1941-11-01
sides = ["axis", "allies"]

[regions]
1 = { owner = "axis", name = "Minsk", borders = [2, 6] }
2 = { owner = "allies", name = "Saint-Lô", borders = [3, 5] }
3 = { owner = "allies", name = "Côte-d'Or", borders = [4] }
4 = { owner = "allies", name = "Vyazma", names = { fr = "Viazma" } }
5 = { owner = "neutral", name = "Berne" }
6 = { owner = "axis", name = "Brest", port = true, seas = ["channel"] }
7 = { owner = "allies", name = "Le Havre", seas = ["channel"] }

[seas]
channel = { weather = "atlantic" }

[formations.axis]
180 = { type = "infantry", size = 2000, region = 1, officer = "Falke" }
12 = { type = "armoured", size = 1000, region = 6, officer = "Graf" }

[formations.allies]
53 = { type = "infantry", size = 2000, region = 2, officer = "Orlov" }
54 = { type = "infantry", size = 3000, region = 4, officer = "Petrov" }
"""


def edited(*changes, toml=TOML):
    for old, new in changes:
        assert old in toml
        toml = toml.replace(old, new, 1)
    return toml


def turn(toml=TOML, axis="", allies="", dice=(), **options):
    position = parse_position(toml) if isinstance(toml, str) else toml
    orders = parse_orders(axis, "axis", position) + parse_orders(allies, "allies", position)
    return resolve(position, orders, dice=GivenDice(dice), **options)


def with_settings(settings, *changes, toml=TOML):
    return edited(("[regions]", f"[settings]\n{settings}\n\n[regions]"), *changes, toml=toml)
