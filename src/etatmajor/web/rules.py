"""The campaign's rules in short, for the rulings to link to. docs/campaign-rules.md has them whole."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from etatmajor.core import translatable
from etatmajor.web.common.pages import say

_RULES = (
    translatable(
        "Formations. A company is 1000 points, a battalion 2000, a regiment 3000 and a brigade 5000. Manoeuvre is 1 "
        "for infantry, 2 for combined arms, 3 for armour and 4 for mechanised troops. Strength is size less losses."
    ),
    translatable(
        "Territorial units. They garrison a region and never leave it. They take no orders, and are always heroic and"
        " concerted."
    ),
    translatable("Turns. A turn is half a month. Its orders are open until the deadline, and are then locked."),
    translatable(
        "Orders. An order gives a number, a posture, an attitude, then up to two regions, or a hold. With no order a "
        "formation holds, discreet and autonomous. Its last valid order stands."
    ),
    translatable(
        "Absence. An officer earns a participation point by giving an order to each formation that can take one. A "
        "formation is dissolved on its sixth turn running without an order, unless it is excused."
    ),
    translatable(
        "Processing order. Where formations compete, the first is the one with the higher manoeuvre, then the larger "
        "size, the easier terrain of origin, the higher rank and the earlier order. The umpire settles a tie."
    ),
    translatable(
        "Points. A formation has two movement points a turn, and entering a region costs one. All first steps happen "
        "at once, then all second steps."
    ),
    translatable(
        "Meeting the enemy. A formation stops where it finds the enemy. If enemies cross a border in opposite "
        "directions, the side that is first in processing order goes through."
    ),
    translatable(
        "Stacking. A side may end the turn with 7000 points in a region, and have 10,000 there while some pass "
        "through. An order that would go above this is cut short, in processing order."
    ),
    translatable(
        "Control. A side takes a region that is not at war when it is alone there. A region is open to a formation if"
        " its side owns it, and it has no enemy, no battle, and room."
    ),
    translatable(
        "Sea. A sea move takes the whole turn, from a port of one's side to a coast. A strait is open to the side "
        "that holds both its shores, and Gibraltar also to the Allies while its other shore is neutral. Passing "
        "Gibraltar takes two turns."
    ),
    translatable(
        "Air. Infantry and mechanised formations can fly two regions, which takes the whole turn. In the battle that "
        "follows they have no off-map artillery, and only light vehicles."
    ),
    translatable(
        "Hazards. A sea or air move is cancelled if a die, plus the weather of the season, reaches 6. A second die "
        "costs 10% on a 5 and 20% on a 6."
    ),
    translatable(
        "Posture. Discreet fights only territorial units; cautious, up to half its own force; regular, an equal "
        "force; brave, up to twice its force; heroic, always. An autonomous formation counts only itself, and a "
        "concerted one all its friends in the region."
    ),
    translatable(
        "Withdrawal. A formation that does not want to fight withdraws, unless it has no point left, or a willing "
        "enemy with a point left has a higher manoeuvre. It goes back the way it came, or else to the safest open "
        "neighbour."
    ),
    translatable(
        "Standoff and entrenchment. Enemies that both stand still do not fight; one attacks by giving its own region "
        "as its destination. Two turns without moving entrench a formation."
    ),
    translatable(
        "Region at war. A region with an unsettled battle cannot be entered, and those who fight there take no orders."
    ),
    translatable(
        "Pairing. A side's concerted formations are one force, and each autonomous one is another. Forces are paired "
        "off, the earliest orders first, and one left without an opponent withdraws."
    ),
    translatable(
        "Command. A force is commanded by the officer that it agrees on, or else by the highest rank, then the "
        "earliest order."
    ),
    translatable(
        "Battle sheet. Moving against moving is a meeting; against immobile, a reconnaissance; against entrenched, an"
        " attack. The larger force sets the length and the map, and each side spends its strength."
    ),
    translatable(
        "Ending early. The players may agree a ceasefire. After a week of silence a player may call the umpire; a "
        "week later, or two on holidays, the battle is abandoned and both forces fall back."
    ),
    translatable(
        "Result. The loser falls back to an open neighbour, and a beaten territorial unit is removed. After a draw "
        "each formation stays, or falls back if its officer says so."
    ),
    translatable(
        "Pursuit. It is declared with the result, and needs a higher manoeuvre than the quarry's. It succeeds on 4 or"
        " more, and brings a new battle next turn."
    ),
    translatable(
        "Holding on. A beaten formation may stay if it was heroic and had not moved, in a stronghold or cornered in a"
        " port. The next battle there goes on from the last."
    ),
    translatable(
        "Losses. The points lost are shared by strength, and a tenth is recovered. A formation with no strength left "
        "is removed. Our ruling: a beaten formation that holds on or is cornered recovers nothing."
    ),
    translatable(
        "The front has moved. If a side has lost all its neighbouring regions during a battle, the fighters go to the"
        " nearest front region before the result applies."
    ),
    translatable(
        "What a side sees. Every owner, the battles and their winners, and the number, type and size of the enemy in "
        "or next to its regions. Never the enemy's orders, postures or strengths."
    ),
    translatable(
        "Supply, an option. A formation within three clear regions of a depot is supplied. One that is not cannot "
        "advance into enemy regions, withdraw or pursue."
    ),
    translatable(
        "On the table, an option. The two commanders may fight a battle as a skirmish. A force loses the same share "
        "of its points as of its figures."
    ),
    translatable(
        "By dice, an option. A force's power is its men, plus its materiel as the ground suits it, and more in "
        "defence. Each side rolls a die, and the stronger adds up to 8. The higher total wins, and the difference "
        "sets the losses. Retreats, holds and pursuits are chosen before the roll."
    ),
    translatable(
        "Orders that no one typed. A formation with no order follows its standing order, to hold or to march short of "
        "the enemy. Failing that, the computer orders it if it has been handed over. Such orders come last, earn no "
        "participation point, and keep a formation from being dissolved."
    ),
)
_END = translatable(
    "The end, an option. A campaign can end by itself once the battles of its last turn are settled. It can also end "
    "at once, when a side holds certain regions."
)


def rules(request: HttpRequest) -> HttpResponse:
    told = [(f"C{number}", *say(text).split(". ", 1)) for number, text in [*enumerate(_RULES, 1), (34, _END)]]
    return render(request, "rules.html", {"title": say("The rules in short"), "rules": told})
