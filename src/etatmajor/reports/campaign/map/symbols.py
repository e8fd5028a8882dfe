"""Counters and the small signs of the map. Each is drawn about its own origin, and moved into place by `placed`."""

from etatmajor.campaign import Formation, Settings, Sighting
from etatmajor.core import fold
from etatmajor.reports import svg
from etatmajor.reports.campaign.map import style
from etatmajor.reports.svg import INK, stroke, tag

COUNTER_WIDTH, COUNTER_HEIGHT = 48, 45

_CROSS = "M11 10L37 27M37 10L11 27"
_TRACK = "M20 13.5h8a5 5 0 0 1 0 10h-8a5 5 0 0 1 0-10Z"
_MARKS = {
    "infantry": _CROSS,
    "armoured": _TRACK,
    "mechanised": _CROSS + _TRACK,
    "combined": _TRACK + "M11 10L37 27M24 10V27",
    "territorial": "M15 24V14h3.6v3.5h3.6V14h3.6v3.5h3.6V14H33V24Z",
    **dict.fromkeys(("cavalry", "cavalerie", "caballeria"), "M11 27L37 10"),
    **dict.fromkeys(("artillery", "artillerie", "artilleria"), "M24 16.5a2 2 0 1 0 .01 0M24 17.7a.8 .8 0 1 0 .01 0"),
}
_ECHELONS = {
    "company": "M24 2.5V8",
    "battalion": "M22 2.5V8M26 2.5V8",
    "regiment": "M20 2.5V8M24 2.5V8M28 2.5V8",
    "brigade": "M21 2.5L27 8M27 2.5L21 8",
}
TERRAIN = {  # colour, outline, and whether it is filled
    "forest": ("#4f7548", "M0-7L3.2-2H1.6L4.6 3H-4.6L-1.6-2H-3.2ZM0 3V6", True),
    "hills": ("#8a7150", "M-9 3Q-4-6 2 3M0 0Q4-4 9 3", False),
    "mountain": ("#6b5b48", "M-10 6L-2-8L6 6M3 1L6-3L11 6M-2-8L-1-1L-3 2L-1 6", False),
    "marsh": ("#3f7495", "M-7 2H7M-4 5H4M0 2V-5M-2.5 2L-4-3M2.5 2L4-3", False),
    "desert": ("#a5824a", "M-8 1Q-3-3 2 0T9-1M-3 4h.6M2 5h.6M6 3.5h.6", False),
    "town": ("#6d5f55", "M-5 3V-1L-2.5-3.5L0-1V3ZM2 3V-2H5.5V3Z", True),
}


def counter(piece: Formation | Sighting, colours: style.Colours, settings: Settings) -> str:
    """Echelon, branch, number and size, from its top left corner. Only a side's own show entrenchment and losses."""
    number, size = str(piece.number), _size_text(piece.size)
    fit = min(1.0, (COUNTER_WIDTH - 10) / (svg.text_width(number, 16.5, True) + svg.text_width(size, 12.5)))
    echelon = next((name for name in reversed(_ECHELONS) if piece.size >= settings.sizes[name]), "company")
    mark = _MARKS.get(fold(piece.type), "")
    parts = [
        tag("rect", x=1.5, y=1.5, width=COUNTER_WIDTH, height=COUNTER_HEIGHT, rx=3, fill="#000", fill_opacity=0.3),
        tag("rect", width=COUNTER_WIDTH, height=COUNTER_HEIGHT, rx=3, fill=colours.counter, stroke=INK),
        stroke(f"M11 10H37V27H11Z{_ECHELONS[echelon]}{mark}", colours.ink, 1.4),
        svg.text(number, 3, 41.5, 16.5 * fit, bold=True, text_anchor="start", fill=colours.ink),
        svg.text(size, COUNTER_WIDTH - 3, 41.5, 12.5 * fit, text_anchor="end", fill=colours.ink),
    ]
    if not mark:  # C35: a club's own type
        parts.append(svg.text(piece.type[:3].upper(), 24, 22, 9.5, bold=True, text_anchor="middle", fill=colours.ink))
    if isinstance(piece, Formation) and piece.entrenched:
        parts.append(stroke("M3 5h4v4.4H3v4.4h4v4.4H3v4.4h4V27H3", colours.ink, 1.5))
    if isinstance(piece, Formation) and piece.strength < piece.size:
        height = 22 * piece.strength / piece.size
        parts.append(tag("rect", x=40.5, y=5, width=4.5, height=22, fill="none", stroke=colours.ink, stroke_width=0.8))
        parts.append(tag("rect", x=40.5, y=27 - height, width=4.5, height=height, fill=colours.ink))
    return "".join(parts)


def _size_text(size: int) -> str:
    return f"{svg.short(size / 1000, 1)}k" if size >= 1000 and size % 100 == 0 else str(size)


def terrain_sign(terrain: str) -> str:
    colour, outline, filled = TERRAIN[terrain]
    fill = colour if filled else "none"
    return tag("path", d=outline, fill=fill, stroke=colour, stroke_width=1.2, stroke_linecap="round")


def port() -> str:
    anchor = "M0-3.5V6M-3-1.5H3M-5.5 2Q-4.5 6 0 6Q4.5 6 5.5 2M0-3.5a1.5 1.5 0 1 0-.01 0"
    halo = stroke(anchor, style.LABEL_HALO, 4, stroke_linecap="round")
    return halo + stroke(anchor, "#173f5f", 1.5, stroke_linecap="round")


def stronghold() -> str:
    star = "M0-7L1.9-2.4L6.7-2.2L3 .9L4.1 5.7L0 3.1L-4.1 5.7L-3 .9L-6.7-2.2L-1.9-2.4Z"
    return tag("path", d=star, fill=INK, stroke=style.LABEL_HALO, stroke_width=2.4, paint_order="stroke")


def depot() -> str:
    """A disc with its lower part filled: the military sign of a supply point."""
    disc = tag("circle", r=6.2, fill="#fff", stroke=style.SUPPLY, stroke_width=1.8)
    return disc + tag("path", d="M-6 .8H6A6 6 0 0 1-6 .8Z", fill=style.SUPPLY)


def objective(points: int) -> str:
    """A gold diamond, with what it scores each turn."""
    diamond = tag("path", d="M0-11L11 0L0 11L-11 0Z", fill="#f6cf4b", stroke=INK, stroke_width=1.2)
    figure = str(points) if points < 100 else "+"
    return diamond + svg.text(figure, 0, 4.2 if points < 10 else 3.4, 12 if points < 10 else 9.5, bold=True)


def battle() -> str:
    """Crossed swords on a disc, 26 across."""
    swords = "M-6.5-6.5L6.5 6.5M6.5-6.5L-6.5 6.5M1.8 6.2L6.2 1.8M-1.8 6.2L-6.2 1.8"
    disc = tag("circle", r=12, fill=style.BATTLE, stroke="#fff", stroke_width=1.6)
    return disc + stroke(swords, "#fff", 2, stroke_linecap="round")


def war_hatching() -> str:
    stripes = stroke("M-7 7L7-7M-7 21L21-7M7 21L21 7", style.BATTLE, 3, stroke_opacity=0.3)
    return tag("pattern", stripes, id="war", width=14, height=14, patternUnits="userSpaceOnUse")
