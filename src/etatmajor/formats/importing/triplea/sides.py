"""The two sides of a campaign: as the user chooses, and otherwise from TripleA's alliances and relationships."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product, takewhile

from etatmajor.campaign import NEUTRAL
from etatmajor.core import Message, argument_hint, fold, refusal, tidy, with_hint
from etatmajor.formats.campaign.position import USUAL_SIDES, side_names
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.triplea.game import Game
from etatmajor.formats.values import BadValue, converted

Chosen = Mapping[str, Sequence[str]]  # the players and alliances of each side, and perhaps of "neutral"

_SIDES = argument_hint("sides")


@dataclass
class _Team:
    names: list[str]  # of the alliances and lone players in it, the largest first
    players: set[str]

    def add(self, other: "_Team") -> None:
        self.names += other.names
        self.players |= other.players


def choose_sides(game: Game, chosen: Chosen, warnings: Warnings) -> tuple[tuple[str, str], dict[str, str]]:
    """The two sides, and the side of each player who is on one."""
    politics, placed = _Politics(game), _placed(game, chosen)
    named = {fold(name): tidy(name) for name in chosen if fold(name) != NEUTRAL}
    sides, teams = politics.natural_sides()
    team_of = dict(zip(map(fold, sides), teams, strict=True))
    if len(named) >= 2:
        sides = _checked(list(named.values()))
    if named.keys() - team_of:  # otherwise the user only moves players between the sides that were found
        if len(named) == 1:
            cause = Message("name both sides{hint}, or add players to one of these: {sides}", hint=_SIDES, sides=sides)
            raise refusal(cause, *named.values())
        team_of = {key: _Team([], {player for player in placed if fold(placed[player]) == key}) for key in named}
        politics.enlist(list(team_of.values()), politics.blocs(game.players.keys() - placed))
    spelled = {fold(side): side for side in sides}
    side_of = {player: spelled[key] for key, team in team_of.items() for player in team.players}
    side_of |= {player: spelled.get(fold(side), NEUTRAL) for player, side in placed.items()}
    side_of = {player: side for player, side in side_of.items() if side != NEUTRAL}
    _warn(politics, sides, side_of, placed, warnings)
    return sides, side_of


def _placed(game: Game, chosen: Chosen) -> dict[str, str]:
    """The side that the user gave each player, by name or else through an alliance."""
    players = {fold(name): {name} for name in game.players}
    alliances = {fold(name): members for name, members in game.alliances.items()}
    by_name: dict[str, str] = {}
    by_alliance: list[tuple[str, str]] = []
    for side, names in chosen.items():
        for name in [names] if isinstance(names, str) else names:
            if fold(name) in players or name in game.players:
                (player,) = {name} if name in game.players else players[fold(name)]
                _place(by_name, player, tidy(side))
            elif fold(name) in alliances:
                by_alliance += [(player, tidy(side)) for player in sorted(alliances[fold(name)])]
            else:
                known = list(dict.fromkeys((*game.alliances, *game.players)))
                cause = Message("the game has no player or alliance {name}", name=tidy(name))
                raise refusal(with_hint(cause, name, known))
    placed = dict(by_name)
    for player, side in by_alliance:
        if player not in by_name:
            _place(placed, player, side)
    return placed


def _place(placed: dict[str, str], player: str, side: str) -> None:
    if fold(placed.setdefault(player, side)) != fold(side):
        raise refusal(Message("{player} is given to two sides: {sides}", player=player, sides=(placed[player], side)))


def _checked(names: list[str]) -> tuple[str, str]:
    if len(names) > 2:
        cause = Message(
            "these are more than two sides{hint}: {sides}; to keep players out of the war, give them to {neutral}",
            hint=_SIDES,
            sides=tuple(names),
            neutral=NEUTRAL,
        )
        raise refusal(cause)
    return converted(side_names, names)


class _Politics:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.held = Counter(owner for name in game.land if (owner := game.owners.get(name)))
        # An alliance of everyone would leave no enemy.
        self._alliances = {
            name: players
            for name, players in game.alliances.items()
            if len(self.held) < 2 or self.held.keys() - players
        }

    def natural_sides(self) -> tuple[tuple[str, str], list[_Team]]:
        """The two largest blocs that are at war, and all who fight beside them."""
        blocs = self.blocs(set(self.game.players))
        blocs = [bloc for bloc in blocs if self._land(bloc.players) or bloc.names[0] in self._alliances]

        def rank(pair: tuple[_Team, _Team]) -> tuple[int, ...]:
            lands = [self._land(team.players) for team in pair]
            return lands.count(0), sum(map(self._is_passive, pair)), self._stance(*pair) != "war", -sum(lands)

        teams = list(min(combinations(blocs, 2), key=rank, default=blocs))
        teams += [_Team([], set()) for _ in range(2 - len(teams))]
        self.enlist(teams, [bloc for bloc in blocs if all(bloc is not team for team in teams)])
        names = [_shared_name(team.names) for team in teams]
        if names[0] == names[1]:
            names = [_shared_name(team.names[:1]) for team in teams]
        sides: list[str] = []
        for name in names:
            sides.append(next(each for each in (name, *USUAL_SIDES) if _can_name(each) and each not in sides))
        if sides[1] == USUAL_SIDES[0]:  # the order gives the colours
            return (sides[1], sides[0]), teams[::-1]
        return (sides[0], sides[1]), teams

    def blocs(self, players: set[str]) -> list[_Team]:
        """Those players by alliance, and the alliances by allied relationships. The largest come first."""
        teams, free = [], set(players)
        for name, members in sorted(self._alliances.items(), key=lambda each: -self._land(each[1])):
            team = _Team([name], set())
            for player in sorted(members & free, key=lambda player: (-self.held[player], player)):
                if "war" not in self._declared({player}, team.players):
                    team.players.add(player)
            free -= team.players
            teams += [team] if team.players else []
        alone = [
            _Team([player], {player}) for player in dict.fromkeys((*self.held, *self.game.players)) if player in free
        ]
        blocs: list[_Team] = []
        for team in sorted(alone + teams, key=lambda team: (self._is_passive(team), -self._land(team.players))):
            if friend := next((bloc for bloc in blocs if self._stance(bloc, team) == "allied"), None):
                friend.add(team)
            else:
                blocs.append(team)
        return blocs

    def enlist(self, sides: list[_Team], others: list[_Team]) -> None:
        """A bloc joins the one side that it is allied with, or the side whose enemy alone it is at war with."""
        waiting = list(others)
        for team in others * 2:  # one that joins may bring in another
            stances = [self._stance(side, team) if side.players else "" for side in sides]
            friends = [stance in ("allied", "partner") for stance in stances]
            if not any(friends) and set(stances) == {"war", "neutral"} and not self._is_passive(team):
                friends = [stance == "neutral" for stance in stances]
            if team in waiting and sum(friends) == 1:
                sides[friends.index(True)].add(team)
                waiting.remove(team)

    def contradictions(self, side_of: Mapping[str, str]) -> list[str]:
        """The pairs of players who are declared enemies and share a side, or declared allies and do not."""
        return [
            f"{one} – {other}"
            for (one, other), stance in self.game.relationships.items()
            if one < other and {one, other} <= side_of.keys()
            if stance == ("war" if side_of[one] == side_of[other] else "allied")
        ]

    def _stance(self, one: _Team, other: _Team) -> str:
        """As in TripleA, players who share no alliance are at war unless a relationship says otherwise."""
        declared = self._declared(one.players, other.players)
        if strongest := next((stance for stance in ("war", "allied") if stance in declared), None):
            return strongest
        shared = [
            name for name, members in self._alliances.items() if members & one.players and members & other.players
        ]
        # Neutrals are often listed as one alliance, but one that joins a side does not bring the rest.
        if any(NEUTRAL not in name.lower() for name in shared):
            return "partner"
        return "neutral" if shared or "neutral" in declared else "war"

    def _declared(self, some_players: set[str], others: set[str]) -> set[str | None]:
        return set(map(self.game.relationships.get, product(some_players, others)))

    def _land(self, players: set[str]) -> int:
        return sum(self.held[player] for player in players)

    def _is_passive(self, team: _Team) -> bool:
        return NEUTRAL in team.names[0].lower() or not any(self.game.players[player] for player in team.players)


def _shared_name(names: list[str]) -> str:
    """The words that "Axis-Germany" and "Axis-Italy" both begin with; failing that, the first name."""
    split = [re.findall(r"[^\W_]+|_", name.casefold()) for name in names]
    alike = [words for words in split if words[:1] == split[0][:1]]
    shared = "-".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*alike, strict=False)))
    return shared.replace("-_-", "_").strip("-_")[:40]


def _can_name(side: str) -> bool:
    try:
        return bool(side_names([side, f"{side[:30]} 2"]))
    except BadValue:
        return False


def _warn(
    politics: _Politics, sides: tuple[str, str], side_of: dict[str, str], placed: dict[str, str], warnings: Warnings
) -> None:
    for side in sides:
        players = [player for player in side_of if side_of[player] == side]
        if not players:
            cause = Message(
                "no player is left for the side {side}, so it is made up and starts empty; choose the sides{hint}",
                side=side,
                hint=_SIDES,
            )
            warnings.append(cause)
        elif not any(politics.held[player] for player in players):
            warnings.append(Message("the side {side} holds no land; choose the sides{hint}", side=side, hint=_SIDES))
    unasked = [player for player in politics.held if player not in placed]
    cause = Message(
        "these players are on neither side, unless you choose one{hint}, so their lands are neutral", hint=_SIDES
    )
    warnings.about(cause, (player for player in unasked if player not in side_of))
    idle = (player for player in unasked if player in side_of and not politics.game.players[player])
    warnings.about(Message("these players are hidden or do nothing in TripleA, but are on a side here"), idle)
    warnings.about(Message("the sides go against the relationships of these players"), politics.contradictions(side_of))
