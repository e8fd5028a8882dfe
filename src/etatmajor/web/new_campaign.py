"""The pages that put a club's campaign on the site."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from etatmajor.core import Message, refusal
from etatmajor.store.club import campaigns
from etatmajor.store.club.models import Person
from etatmajor.store.club.solo import scenarios
from etatmajor.store.models import Campaign
from etatmajor.web.campaign.solo.start import scenario_card
from etatmajor.web.common.pages import Data, Fields, choice_field, form_page, language, person_of, say, text_field

_BY_DICE = {"unplayed": ("no_player", "garrison", "agreed"), "unpicked": ("unpicked",), "all": ("all",), "none": ()}


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    person = admin(request)
    offered = {each.key: each for each in scenarios.scenarios_of(person)}

    def act(data: Data) -> str:
        start, file = (person, data["name"], data["side"]), data["file"]
        setup = setup_of(data)
        if file:
            pk = campaigns.start_from_upload(*start, file.read(), file.name, setup)
        elif data["example"]:
            pk = campaigns.start_from_scenario(*start, offered[data["example"]], setup)
        else:
            raise refusal(Message("pick a scenario, or give a file"))
        return created(request, pk, setup)

    fields = {
        "name": text_field(say("The campaign's name"), 80),
        "example": choice_field(
            say("Scenario"),
            [(key, language().show(each.label)) for key, each in offered.items()],
            initial=next(iter(offered)),
        ),
        "file": forms.FileField(
            label=say("Or a position file of your own, or the zip of one of your maps"),
            required=False,
            widget=forms.FileInput({"accept": ".toml,.zip"}),
        ),
        **setup_fields(),
    }
    fields["example"].required = False
    cards = [scenario_card(each, False) | {"players": scenarios.PLAYERS.get(key)} for key, each in offered.items()]
    return form_page(request, say("New campaign"), fields, act, template="campaign/new.html", cards=cards)


def setup_fields() -> Fields:
    """Release 1.0's forms have no pace and no dice. They can still be sent, and lead to the deadlines as they did."""
    paces = [
        ("ready", say("As soon as everyone is ready, with no deadline")),
        ("1", say("A turn a day")),
        ("3", say("A turn every three days")),
        ("7", say("A turn a week")),
        ("14", say("A turn every two weeks")),
        ("umpire", say("I publish each turn myself")),
    ]
    dice = [
        ("unplayed", say("Those with no player on one side, and any that both commanders agree to roll")),
        ("unpicked", say("All but a few, which each staff picks to play")),
        ("all", say("All of them")),
        ("none", say("None: we play every battle")),
        ("scenario", say("As the scenario or the file says")),
    ]
    fields = {
        "pace": choice_field(say("Pace"), paces, initial="7", widget=forms.RadioSelect),
        "dice": choice_field(say("Which battles go to the dice?"), dice, initial="unplayed", widget=forms.RadioSelect),
    }
    for field in fields.values():
        field.required = False
    return {**fields, "side": side_field()}


def setup_of(data: Data) -> campaigns.Setup:
    return campaigns.Setup(data["pace"], _BY_DICE.get(data["dice"]))


def created(request: HttpRequest, pk: int, setup: campaigns.Setup) -> str:
    """Say so, and give the address to go to."""
    if not setup.pace:
        messages.success(request, say("The campaign is created. Set its deadline, then invite its players."))
        return reverse("campaign:schedule", args=[pk])
    messages.success(request, say("The campaign is created. Share its link with your players."))
    return reverse("campaign:join link", args=[pk])


@login_required
def from_export(request: HttpRequest) -> HttpResponse:
    person, title = admin(request), say("Restore a campaign from its export")

    def act(data: Data) -> str:
        pk = campaigns.restore_upload(person, data["name"], data["side"], data["file"].read(), data["file"].name)
        messages.success(request, say("The campaign is restored. Set its deadline, then share its new link."))
        return reverse("campaign:desk", args=[pk])

    fields = {
        "file": forms.FileField(label=say("The zip of the whole campaign"), widget=forms.FileInput({"accept": ".zip"})),
        "name": text_field(say("A new name, if it needs one"), 80, required=False),
        "side": side_field(),
    }
    intro = say(
        "It comes back with all its turns, beside the campaigns that are here. An export holds no accounts, so the "
        "players join again by a new link."
    )
    return form_page(request, title, fields, act, intro=intro, submit=say("Restore the campaign"))


def admin(request: HttpRequest) -> Person:
    person = person_of(request)
    if not person or not person.is_admin:
        raise PermissionDenied
    return person


def side_field() -> forms.Field:
    hint = say("Axis or Allies, say. A playing umpire sees only that side's view. Leave it empty to be neutral.")
    return text_field(say("If you will play too, your side"), 40, required=False, help_text=hint)


@login_required
@require_POST
def adopt(request: HttpRequest, pk: int) -> HttpResponse:
    campaigns.adopt(admin(request), get_object_or_404(Campaign, pk=pk).name)
    return redirect("campaign:desk", pk)
