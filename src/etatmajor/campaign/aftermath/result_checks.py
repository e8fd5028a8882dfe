"""What a result may ask for: the checks of C21 to C25 that can be made before anything moves."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from etatmajor.campaign.model.battle import Battle, Result
from etatmajor.campaign.model.position import Position, unknown_side
from etatmajor.campaign.turn.board import Board, Piece
from etatmajor.core import InputError, Message, Problem, refusal, refuse, with_hint

_OBSTACLES = {
    "far": Message("it is not a neighbour"),
    "not_owned": Message("its side does not own it"),
    "at_war": Message("it is at war"),
    "enemy": Message("the enemy is there"),
    "full": Message("there is no room"),
}
_RETREATS_AND_HOLDS = Message("it cannot both retreat and hold on")
_NOT_STEADFAST = Message("it cannot hold on: it had to be heroic, and not to have moved")


def find_battle(position: Position, name: str) -> Battle:
    battles = {battle.sheet.id: battle for battle in position.battles}
    if name not in battles:
        cause = Message("no battle {battle} is waiting for a result", battle=name)
        in_that_region = [each for each in battles if each.startswith(f"{name}-")]
        raise InputError(Problem(with_hint(cause, name, in_that_region or battles)))
    return battles[name]


def check_result(board: Board, battle: Battle, result: Result, cornered: Collection[str]) -> None:
    problems = [*_check_verdict(board.position, result), *_check_losses(board, battle, result)]
    for key in dict.fromkeys([*result.retreats, *result.hold, *result.pursue]):
        if key not in battle.precedence:
            problems.append(_stranger(battle, key))
            continue
        piece = board.pieces[key]
        causes = {
            "C22": key in result.retreats and _no_retreat(piece, result),
            "C24": key in result.hold and _no_hold(board, piece, battle, result, key in cornered),
            "C23": key in result.pursue and _no_pursuit(piece, result),
        }
        problems += [Problem(cause, key, rule) for rule, cause in causes.items() if cause]
    refuse(problems)


def check_fighters(battle: Battle, keys: Iterable[str]) -> None:
    refuse([_stranger(battle, key) for key in dict.fromkeys(keys) if key not in battle.precedence])


def _stranger(battle: Battle, key: str) -> Problem:
    return Problem(Message("it does not fight in battle {battle}", battle=battle.sheet.id), key)


def check_choices(position: Position, battle: Battle, retreats: Mapping[str, str], hold: Collection[str]) -> None:
    """Those of the checks on retreating and holding on that can be made before the result is known."""
    region = position.map.regions[battle.sheet.region]
    for key, to in retreats.items():
        if to not in region.borders:
            raise refusal(closed_retreat(region.id, to, "far"), key, "C22")
    problems = [Problem(_NOT_STEADFAST, key, "C24") for key in hold if key not in battle.steadfast]
    problems += [Problem(_RETREATS_AND_HOLDS, key, "C22") for key in hold if key in retreats]
    refuse(problems)


def closed_retreat(region: str, to: str, obstacle: str) -> Message:
    return Message("it cannot retreat from {region} to {to}: {why}", region=region, to=to, why=_OBSTACLES[obstacle])


def _check_verdict(position: Position, result: Result) -> Iterator[Problem]:
    for side in (result.winner, *result.lost):
        if side is not None and side not in position.sides:
            yield Problem(unknown_side(side, position.sides))
    if result.abandoned and result.winner:
        yield Problem(Message("an abandoned battle has no winner"), rule="C21")


def _check_losses(board: Board, battle: Battle, result: Result) -> Iterator[Problem]:
    for side in board.position.sides:
        points = result.lost.get(side, 0)
        had = sum(board.pieces[key].formation.strength for key in battle.sheet.keys(side))
        if points and result.abandoned:
            yield Problem(Message("an abandoned battle has no losses, not {points}", points=points), side, "C21")
        elif not 0 <= points <= had:
            yield Problem(Message("it cannot lose {points} points: it had {had}", points=points, had=had), side, "C25")


def _no_retreat(piece: Piece, result: Result) -> Message | None:
    if piece.formation.territorial:
        return Message("a territorial unit cannot retreat")
    if piece.side == result.winner:
        return Message("a winner cannot be given a retreat")
    if piece.key in result.hold:
        return _RETREATS_AND_HOLDS
    return None


def _no_hold(board: Board, piece: Piece, battle: Battle, result: Result, cornered: bool) -> Message | None:
    assert piece.region is not None
    region = board.regions[piece.region]
    if result.winner in (None, piece.side):
        return Message("only a beaten formation holds on")
    if piece.formation.territorial:
        return Message("a territorial unit cannot hold on")
    if piece.key not in battle.steadfast:
        return _NOT_STEADFAST
    if region.stronghold or (region.port and cornered):
        return None
    if region.port:
        return Message("it cannot hold on in the port of {region} while a neighbour is open", region=region.id)
    return Message("it cannot hold on: {region} is neither a stronghold nor a port", region=region.id)


def _no_pursuit(piece: Piece, result: Result) -> Message | None:
    if piece.side != result.winner:
        return Message("only a winner can pursue")
    if piece.formation.territorial:
        return Message("a territorial unit cannot pursue")
    return None
