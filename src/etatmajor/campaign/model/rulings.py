"""What the campaign rules decide, and the facts that they give for it. The journal stores these names."""

from enum import StrEnum, auto
from typing import Literal, TypedDict

from etatmajor.campaign.model.orders import Posture, Way
from etatmajor.core import Ruling

Stance = Literal["moving", "immobile", "entrenched"]  # C20, least dug in first
CommandReason = Literal["agreed", "field", "rank", "earliest", "precedence"]  # C19, strongest first
Choice = Literal["retreat", "hold", "pursue"]  # C22 to C24


class Code(StrEnum):
    """What was decided. "It" is the formation that the ruling is about."""

    OVERRULED = auto()  # the umpire gave a verdict on it
    DISSOLVED = auto()  # C5: it went too long without an order
    ARRIVED = auto()  # C31: its march is over
    HALTED = auto()  # C31: its march stops short of the enemy
    ROUTE_CUT = auto()  # C31: no friendly route is left for its march
    UNHEARD = auto()  # C31: it has long run on its standing order, with no word from its officer
    TIE = auto()  # C6: only a tie put it ahead of another
    HEAD_ON = auto()  # C8: an enemy crossing the same border held it back
    STOPPED = auto()  # C8: it met the enemy on its way
    OVER_PASSING = auto()  # C9: its order is cut, as a region on the way would be too full
    OVER_STACKED = auto()  # C9: its order is cut, as a region would end the turn too full
    TAKEN = auto()  # C10: a region has a new owner
    RETAKEN = auto()  # C10: a region changed hands, and changed back
    LANDED = auto()  # C11: its voyage is over
    AT_SEA = auto()  # C11: its voyage takes another turn
    DROPPED = auto()  # C12: it arrived by air
    CANCELLED = auto()  # C13: the die cancels its voyage or flight
    GOES_AHEAD = auto()  # C13: the die lets it travel
    UNHARMED = auto()  # C13: it lost nothing in transit
    HAZARD_LOSS = auto()  # C13: it lost points in transit
    WILLING = auto()  # C14: it wants to fight
    UNWILLING = auto()  # C14: it does not want to fight
    WITHDREW = auto()  # C15: it got away
    NO_POINTS = auto()  # C15: it has no movement point left to withdraw with
    NO_WAY_OUT = auto()  # C15: it has nowhere to withdraw to
    PINNED = auto()  # C15: a faster enemy keeps it from withdrawing
    ATTACKS = auto()  # C16: it attacks in its own region
    ENTRENCHED = auto()  # C16: it kept still long enough to dig in
    AT_WAR = auto()  # C17: its order is cut before a region with a battle
    STANDS_ASIDE = auto()  # C18: it does not fight, as neither it nor the enemy moved
    UNPAIRED = auto()  # C18: it has no opponent, and withdraws
    JOINS_FIRST = auto()  # C18: it has no opponent and does not withdraw, so it joins the first battle
    COMMANDS = auto()  # C19: it commands its force
    BATTLE = auto()  # C20: a battle begins for the force that it commands
    ABANDONED = auto()  # C21: the battle is given up
    WON = auto()  # C22: the battle has a winner
    DRAWN = auto()  # C22: the battle is a draw
    RETREATED = auto()  # C21, C22: it fell back after the battle
    TRAPPED = auto()  # C21, C22: it had to fall back, and could not
    GARRISON_FELL = auto()  # C22: it is a beaten territorial unit, and is removed
    PURSUED = auto()  # C23: it caught up with the loser
    PURSUIT_FAILED = auto()  # C23: the loser got away from it
    CAUGHT = auto()  # C23: a pursuer caught up with it
    HOLDS_ON = auto()  # C24: it is beaten, but stays
    CONTINUED = auto()  # C24: the region's next battle goes on from this one
    LOST = auto()  # C25: it bears its share of the losses, and recovers some
    LOST_FOR_GOOD = auto()  # C25: it bears its share, and recovers none
    DESTROYED = auto()  # C25: it has no strength left
    REDEPLOYED = auto()  # C26: it goes back to the front before the result applies
    NOT_REDEPLOYED = auto()  # C26: no front region can take the fighters
    SEEN_LEAVING = auto()  # C27: the enemy saw it leave
    CANNOT_WITHDRAW = auto()  # C28: it is out of supply, so it stays
    CANNOT_ESCAPE = auto()  # C28: it is out of supply, so no die can save it from a pursuit
    RAN_DOWN = auto()  # C23: it caught up with such a loser
    BROUGHT_ON = auto()  # C34: it arrives on the map
    AWAITED = auto()  # C34: it is due, but cannot arrive yet
    POWER = auto()  # C30: what it counts for in a battle by dice
    FORCE_POWER = auto()  # C30: what a force counts for, and the points that it loses
    ROLLED = auto()  # C30: both dice, and the bonus
    LAPSED = auto()  # C30: the result forbids the retreat, hold or pursuit that was chosen for it


class Loss(TypedDict, total=False):
    men: int
    materiel: int
    total: int  # of the two; under C9, of the stack
    left: int


class Facts(Loss, total=False):
    """A ruling has those that bear on it. Regions are given by id, and formations by key."""

    region: str | None  # None at sea
    to: str
    ends: str | None  # where an order that was cut leaves it
    side: str | None
    other: str  # the formation that the ruling turned on
    hindrance: str  # C34: "enemy", "full" or "neutral"
    verdict: str
    under: str  # the rule in which a tie counted
    turns: int
    limit: int
    die: int
    needed: int
    by: Way
    weather: str  # the sea or the front that gives the modifier
    modifier: int
    percent: int
    posture: Posture
    concerted: bool
    own: int
    enemy: int  # always by size
    enemy_strength: int
    by_strength: bool
    most: int | None  # the largest enemy that it would fight, if its posture sets one
    manoeuvre: int
    theirs: int | Stance  # the enemy's manoeuvre, or its stance
    back: bool  # it withdrew the way it came
    sent: bool  # it withdrew where the umpire said
    named: bool  # it retreated where its officer said
    battle: str
    type: str
    stance: Stance
    size: int
    force: list[str]
    why: CommandReason
    rank: int
    stronghold: bool
    holds: bool  # its march gives way to a standing order to hold
    points: int  # lost by its whole force
    share: int
    recovered: int
    power: float
    had: list[int]  # its men and its materiel; under their own names they are a loss
    air_percent: int
    supply_percent: int
    dice: dict[str, int]  # by side, as are the bonuses
    bonuses: dict[str, int]
    choice: Choice
    moot: bool  # the choice was meant for another result


CampaignRuling = Ruling[Code, Facts]


def is_loss(ruling: CampaignRuling) -> bool:
    """Whether it takes men and materiel from a formation, in a battle or on the way."""
    return "materiel" in ruling.facts
