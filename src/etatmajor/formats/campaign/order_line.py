"""C4: one line as an order, as a refusal with its cause, or as nothing if it is chat."""

import re
from dataclasses import replace

from etatmajor.campaign import Order, Position, Refusal, Standing, check_order
from etatmajor.campaign.turn.standing import ending_order
from etatmajor.core import Message, closest, fold, is_number
from etatmajor.formats.campaign.chat import looks_like_order
from etatmajor.formats.campaign.cleaning import LONGEST_LINE, bare, versions, without
from etatmajor.formats.campaign.destinations import Gazetteer, Reading, ambiguous
from etatmajor.formats.campaign.standing_words import STANDING_WORDS, ends_standing_order, read_standing
from etatmajor.formats.campaign.words import (
    ATTITUDES,
    DANGLING,
    HOLD,
    LINKS,
    POSTURE_SPELLINGS,
    POSTURES,
    WAYS,
    Word,
    split_words,
)
from etatmajor.formats.forums.posts import Line, Role

_SIGNED = re.compile(r"\W{0,9}(\w[^:]{0,60}):\W{0,9}([0-9]{1,9})\b")


class LineReader:
    def __init__(self, position: Position, side: str) -> None:
        self._position = position
        self._side = side
        self._gazetteer = Gazetteer(position.map)
        self._numbers = {formation.number for formation in position.formations.values() if formation.side == side}
        self._chat: set[tuple[str, Role]] = set()  # profiles and signatures come with every post

    def read(self, source: Line) -> Order | Refusal | None:
        if (known := (source.text, source.role)) in self._chat:
            return None
        if not (found := self._read(source)):
            self._chat.add(known)
        return found

    def _read(self, source: Line) -> Order | Refusal | None:
        line, number = source.text.strip()[:LONGEST_LINE], source.number
        found = [self._read_version(version, line, source) for version in versions(self._unsigned(line))]
        if re.match(r"#\s|//", line):  # a comment, but say so if it hides a whole order
            cause = Message("the line begins as a comment, so its order does not count")
            return Refusal(self._side, number, line, cause) if isinstance(found[-1], Order) else None
        # The brackets are a comment, unless they are part of a region's name.
        if len(found) > 1 and isinstance(order := found[0], Order):
            regions = [self._position.map.regions[name] for name in order.to]
            if any("(" in name for region in regions for name in (region.name, *region.names.values())):
                return order
        if found[-1] is None and found[0] is not None:
            return Refusal(self._side, number, line, Message("an order in brackets does not count"))
        return found[-1]

    def is_legal(self, order: Order) -> bool:
        return not check_order(self._position, order)

    def is_formation(self, word: str) -> bool:
        return is_number(word) and int(word) in self._numbers

    def could_go_on(self, word: Word) -> bool:
        """Whether it could be a later word of an order."""
        vocabulary = (POSTURES, ATTITUDES, HOLD, WAYS, LINKS, STANDING_WORDS, self._gazetteer.words)
        return is_number(word.folded) or any(word.folded in words for words in vocabulary)

    def _read_version(self, version: str, line: str, source: Line) -> Order | Refusal | None:
        words = bare(split_words(version))
        if words and is_number(words[0].folded) and ends_standing_order(words[1:]):
            return replace(ending_order(self._side, int(words[0].folded)), line=source.number, text=line)
        if words and (
            source.role is Role.ROW
            or self._is_cut_short(words, version)
            or looks_like_order(words, self._numbers, self._gazetteer)
        ):
            return self._read_words(words, line, source.number)
        return None

    def _is_cut_short(self, words: list[Word], line: str) -> bool:
        begun = len(words) == 1 or (len(words) == 2 and words[1].separated)
        return begun and self.is_formation(words[0].folded) and bool(DANGLING.search(line))

    def _unsigned(self, line: str) -> str:
        """Without the name of the formation's own officer before it, as in "Falke : 180 – …"."""
        signed = _SIGNED.match(line)
        formation = signed and self._position.formations.get(f"{self._side}/{int(signed[2])}")
        own = signed and formation and fold(formation.officer or "") == fold(signed[1].strip(" *"))
        return line[signed.start(2) :] if signed and own else line

    def _read_words(self, words: list[Word], line: str, number: int) -> Order | Refusal:
        if cause := _bad_head(words):
            return Refusal(self._side, number, line, cause)
        posture, attitude = POSTURES[words[1].folded], ATTITUDES[words[2].folded]
        order = Order(self._side, int(words[0].folded), posture, attitude, line=number, text=line)
        readings = self._gazetteer.readings(words[3:]) or self._gazetteer.readings(without(words[3:], LINKS))
        plain = self._choose(order, readings) if readings else None
        # A region may be named "Marche": a line that is a legal move, or is set out as one, stays a move.
        if (standing := read_standing(words[3:])) and not (
            isinstance(plain, Order) and ((words[4:] and words[4].separated) or not check_order(self._position, plain))
        ):
            return self._standing(order, *standing)
        return plain or Refusal(self._side, number, line, self._gazetteer.complaint(words[3:]))

    def _standing(self, order: Order, kind: Standing, places: list[list[Word]]) -> Order | Refusal:
        goals = next(filter(None, map(self._gazetteer.find, places)), [])
        if not places or len(goals) == 1:
            return replace(order, standing=kind, goal=goals[0] if goals else None)
        if goals:
            cause = ambiguous(goals)
        elif self._gazetteer.readings(places[0]):
            cause = Message("a standing order is either to hold, or to march by land to one region")
        else:
            cause = self._gazetteer.complaint(places[0])
        return Refusal(order.side, order.line, order.text, cause, "C31")

    def _choose(self, order: Order, readings: list[Reading]) -> Order | Refusal:
        """The reading that follows the separators, else the only legal one. The rules refuse an illegal one."""
        readings = [reading for reading in readings if reading.natural] or readings
        orders = list(dict.fromkeys(replace(order, by=reading.by, to=reading.to) for reading in readings))
        legal = [each for each in orders if not check_order(self._position, each)] if len(orders) > 1 else orders
        if len(legal) > 1:
            cause = ambiguous([" – ".join(each.to) for each in legal[:2]])
            return Refusal(order.side, order.line, order.text, cause)
        return (legal or orders)[0]


def _bad_head(words: list[Word]) -> Message | None:
    """What is wrong with the number, the posture and the attitude."""
    if not is_number(words[0].folded):
        return Message("an order begins its line with the formation's number, as in 180 – Prudente – C – 14")
    if len(words) == 1:
        return Message("the posture is missing")
    posture, attitude = words[1], words[2] if len(words) > 2 else None
    if posture.folded not in POSTURES:
        if guess := closest(posture.written, POSTURE_SPELLINGS):
            return Message("{cause}: did you mean {guess}?", cause=posture.written, guess=guess)
        return Message(
            "{word} is not a posture; the number is followed by discreet, cautious, regular, brave or heroic",
            word=posture.written,
        )
    if attitude is None or attitude.folded not in ATTITUDES:
        return Message("the posture must be followed by the attitude, A (autonomous) or C (concerted)")
    return None
