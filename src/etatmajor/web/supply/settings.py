"""The form of a board's `[settings]`."""

from dataclasses import asdict, replace
from fractions import Fraction

from django import forms
from django.http import QueryDict

from etatmajor.core import InputError, refuse
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.supply.settings import CONVERTERS, read_settings, settings_entries
from etatmajor.formats.supply.values import written
from etatmajor.formats.validation import Source
from etatmajor.store.documents.boards import Board, settings_problems
from etatmajor.supply.settings import MOBILITIES, Settings
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import setting_field
from etatmajor.web.common.pages import Data, Fields, say, text_field, ticks_field
from etatmajor.web.supply.fields import mobilities, mobility_field


@edit_page(Board)
def page(board: Board, query: QueryDict) -> Edit[Board]:
    settings, usual = board.position.settings, _flat(Settings())

    strict = {}
    for key, label in _labels().items():
        values = (written(each) if isinstance(each, Fraction) else each for each in (_flat(settings)[key], usual[key]))
        strict[key] = setting_field(label, CONVERTERS.get(key, CONVERTERS["attrition_losses"]), *values)

    def make(data: Data) -> Board:
        return board.edited(replace, settings=_settings(data, strict))

    fields: dict[str, forms.Field] = {
        "zones_stop": ticks_field(
            say("The paths that a zone of control stops (S2)"),
            mobilities(),
            [each for each in MOBILITIES if each in settings.zones_stop],
        ),
        "draw_mobility": mobility_field(say("Mobility of a draw (S6)"), settings.draw_mobility),
    }
    # They are read as text, so that a bad value does not hide the faults between the others.
    for key, field in strict.items():
        fields[key] = text_field(str(field.label), required=False, initial=field.initial, help_text=field.help_text)
    return Edit(say("Settings"), fields, make)


def _settings(data: Data, strict: Fields) -> Settings:
    values, problems = _flat(Settings()) | {key: data[key] for key in data.keys() - strict.keys()}, {}
    for key, field in strict.items():
        try:
            if (value := field.clean(data[key])) is not None:
                values[key] = value
        except InputError as error:
            problems[key] = list(error.problems)
    values["attrition"] = {rating: values.pop(f"attrition.{rating}") for rating in Settings().attrition}
    values["zones_stop"] = tuple(values["zones_stop"])
    settings = Settings(**values)
    source = Source(plain(settings_entries(settings, every=True)))
    read_settings(source.root)
    between = [] if "attrition_losses" in problems else source.problems()  # the rows are counted against that one
    for problem in [*between, *settings_problems(settings)]:
        key = problem.place.removeprefix("settings.")
        problems.setdefault(key, [replace(problem, place=str(strict[key].label), keys=())])
    refuse([problem for key in strict for problem in problems.get(key, ())])
    return settings


def _labels() -> dict[str, str]:
    return {
        "draw_range": say("Range of a draw (S6)"),
        "re_per_token": say("RE that one token feeds (S10)"),
        "tokens_per_point": say("Tokens in a supply point (S10)"),
        "plan_effort": say("Effort spent on sharing out the dumps, when very many units want them (S11)"),
        "large_stack": say("Steps that make a stack large (S12)"),
        "large_stack_modifier": say("What a large stack adds to its roll (S12)"),
        "attrition_losses": say("Steps lost, in each column of the attrition table (S12)"),
        **{
            f"attrition.{rating}": say("Action rating {rating}: the highest roll of each column", rating=rating)
            for rating in Settings().attrition
        },
        "port_percent": say("Percent of its capacity that a port keeps after one to four hits (S16)"),
        "port_points": say("Capacity in SP that a port needs to be a source (S16)"),
        "refill_tokens": say("Tokens for a level of stocks: for a unit, or each RE of a multi-step one (S17)"),
        "handling_share": say("Share of its allowance that a transport spends to load or unload (S19)"),
        "truck_allowance": say("Allowance of the trucks that an extender is made of (S19)"),
        "wagon_allowance": say("Allowance of a wagon, at most (S19)"),
        "extender_points": say("Transport points in an extender (S19)"),
        "truck_extender_range": say("Range of an extender made of trucks (S19)"),
        "wagon_extender_range": say("Range of an extender made of wagons (S19)"),
        "slow_allowance": say("Leg points of a slow unit, at most (S19)"),
        "slow_rail_factor": say("Factor on the rail cost of a slow unit (S19)"),
        "multi_track_factor": say("Factor on the rail cost of a multi-track route (S19)"),
        "trainbusting_factor": say("Factor on the rail cost through a trainbusting zone (S19)"),
        "haul_effort": say("Effort spent on planning a haul (S19)"),
        "capture_dump": say("Percentage of a dump that is captured, by die (S20)"),
        "capture_trucks": say("Percentage of trucks that is captured, by die (S20)"),
        "capture_wagons": say("Percentage of wagons that is captured, by die (S20)"),
        "demolition": say("Percentage that a demolition destroys, by die (S20)"),
        "truck_retreat": say("Hexes that trucks move after a capture (S20)"),
        "wagon_retreat": say("Hexes that wagons move after a capture (S20)"),
        "attack_tokens": say("Tokens for each attacking step (S18)"),
        "defence_tokens": say("Tokens for a defence (S18)"),
        "small_defence_re": say("RE up to which a defence is small (S18)"),
        "small_defence_tokens": say("Tokens for a small defence (S18)"),
        "formation_fuel": say("Tokens that fuel a formation (S18)"),
        "hq_fuel": say("Tokens that fuel an HQ and its independent units (S18)"),
        "single_fuel": say("Tokens that fuel one unit for a phase (S18)"),
        "disorganized_barrage": say("The part of its barrage strength that a disorganized unit keeps (S18)"),
        "barrage_strengths": say("Barrage against units: the highest strength of each column but the last (S18)"),
        "barrage_tokens": say("Barrage against units: the tokens of each column (S18)"),
        "facility_strengths": say("Barrage against a facility: the highest strength of each column but the last (S18)"),
        "facility_tokens": say("Barrage against a facility: the tokens of each column (S18)"),
        "breakout_range": say("Hexes within which a breakout needs a friend on trace (S21)"),
        "breakout_roll": say("The lowest roll that breaks out (S21)"),
        "breakout_bonus": say("What the first turn without trace adds to that roll (S21)"),
    }


def _flat(settings: Settings) -> Data:
    return asdict(settings) | {f"attrition.{rating}": row for rating, row in settings.attrition.items()}
