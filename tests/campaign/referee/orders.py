"""C4, C11, C12 and C13: which orders are valid, and what the weather does to them."""

SEA = {"atlantic": (0, 1, 2), "arctic": (1, 2, 3), "mediterranean": (0, 0, 1)}
AIR = {
    "south": (0, 0, 1),
    "west-north": (0, 1, 2),
    "west-south": (0, 0, 1),
    "east-north": (1, 2, 3),
    "east-centre": (0, 1, 2),
    "east-south": (0, 0, 1),
}


def takes_orders(table, piece):
    return not (piece.territorial or table.engaged(piece) or piece.region is None or piece.caught)


def is_valid(table, piece, order):
    if not takes_orders(table, piece) or any(table.owners.get(region) not in table.sides for region in order.to):
        return False
    if order.by == "land":
        return _can_march(table, piece, order.to)
    if len(order.to) != 1 or order.to[0] == piece.region:
        return False
    if table.owners[piece.region] != piece.side or table.enemies(piece):
        return False
    if order.by == "sea":
        return table.regions[piece.region].port and bool(_sea_routes(table, piece, order.to[0]))
    first = _hops(table, piece.region)
    in_range = order.to[0] in first or any(order.to[0] in _hops(table, region) for region in first)
    return in_range and piece.type in ("infantry", "mechanised")


def _can_march(table, piece, path):
    if path == (piece.region,):
        return bool(table.enemies(piece))
    steps = zip((piece.region, *path), path, strict=False)
    return len(path) <= 2 and all(end in table.regions[start].borders for start, end in steps)


def _hops(table, region):
    return table.regions[region].borders + table.regions[region].air_links


def _season(table):
    month = table.before.date.month
    return 0 if month in (5, 6, 7, 8) else 1 if month in (3, 4, 9, 10) else 2


def _is_open(table, strait, side):
    holders = {table.owners[shore] for shore in strait.shores}
    return holders == {side} or (strait.open_while_neutral == side and holders == {side, "neutral"})


def _sea_routes(table, piece, landing):
    """(whether it is slow, its worst modifier) for every route."""
    seas, straits = table.before.map.seas, table.before.map.straits.values()
    routes, unfinished = [], [([sea], False) for sea in table.regions[piece.region].seas]
    while unfinished:
        route, slow = unfinished.pop()
        if route[-1] in table.regions[landing].seas:
            routes.append((slow, max(SEA[seas[sea].weather][_season(table)] for sea in route)))
        onward = [(sea, False) for sea in seas[route[-1]].joins]
        for strait in straits:
            if route[-1] in strait.seas and _is_open(table, strait, piece.side):
                onward += [(sea, strait.slow) for sea in strait.seas]
        unfinished += [([*route, sea], slow or slower) for sea, slower in onward if sea not in route]
    return routes


def roll_hazards(table, piece, dice):
    if piece.by == "sea":
        piece.slow, modifier = min(_sea_routes(table, piece, piece.path[0]))
    else:
        modifier = AIR[table.regions[piece.path[0]].front][_season(table)]
    if dice.roll(f"{piece.key} cancellation") + modifier >= 6:
        piece.path = []
        table.owed.add((piece.key, "C13"))
    piece.lose(piece.strength * {5: 10, 6: 20}.get(dice.roll(f"{piece.key} losses"), 0) // 100)
