"""Every number and table of the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Fire = tuple[int, int, int]  # at short, medium and long range
KINDS = ("crew", "half-squad", "squad")


@dataclass(frozen=True)
class Weapon:
    """A weapon's power at each range, and whether only a crew carries it (K2, K3)."""

    power: Fire
    heavy: bool = False
    stand_in: bool = False  # the power is ours, for want of the game's table


WEAPONS = {
    "pistol": Weapon((1, 0, 0), stand_in=True),
    "smg": Weapon((3, 2, 0)),
    "rifle": Weapon((2, 2, 1), stand_in=True),
    "lmg": Weapon((4, 4, 3), stand_in=True),
    "hmg": Weapon((6, 6, 5), heavy=True, stand_in=True),
    "mortar": Weapon((0, 5, 5), heavy=True, stand_in=True),
    "launcher": Weapon((5, 3, 0), heavy=True, stand_in=True),
}
# Every value that each has had in any release, since a stored roster keeps its own.
STAND_INS = {"test_dice": [3], "die_faces": [10], "wound_boxes": [4], "regular_skill": [12], "veteran_skill": [18]}


@dataclass(frozen=True)
class Settings:
    """The numbers of the rules, each with the game's value or our stand-in as its default."""

    weapons: Mapping[str, Weapon] = field(default_factory=WEAPONS.copy)  # K2
    highest_morale: int = 30  # K1
    crew_size: tuple[int, int] = (2, 4)  # K3
    half_squad_size: tuple[int, int] = (5, 7)  # K3, K11
    squad_size: tuple[int, int] = (8, 12)  # K3
    fire_divisor: int = 3  # K4
    casualty_penalty: int = 1  # K5
    link_distance: float = 5  # K6, K9
    enemy_distance: float = 1  # K6
    separation_penalty: int = 1  # K8
    test_dice: int = 3  # K8
    die_faces: int = 10  # K8
    wound_boxes: int = 4  # K10
    split_nations: tuple[str, ...] = ("german", "us")  # K11
    split_size: int = 10  # K11
    regular_skill: int = 12  # K13
    veteran_skill: int = 18  # K13
    morale_per_will: int = 3  # K13
    highest_will: int = 10  # K13
    confirmed: frozenset[str] = frozenset()  # the stand-ins that the player has given, even if at our value

    def usual_size(self, kind: str) -> tuple[int, int]:
        return {"crew": self.crew_size, "half-squad": self.half_squad_size, "squad": self.squad_size}[kind]

    def stands_in(self, *names: str) -> bool:
        """Whether any of these settings is still a stand-in, and not the rulebook's value."""
        return any(name not in self.confirmed and getattr(self, name) in STAND_INS.get(name, ()) for name in names)
