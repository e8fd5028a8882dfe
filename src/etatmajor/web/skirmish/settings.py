"""The form of a roster's `[settings]`. The stand-ins are on the roster's own page, where each is confirmed alone."""

from django.http import HttpResponse

from etatmajor.formats.skirmish import roster_from_data, roster_to_data
from etatmajor.skirmish import Roster, Settings
from etatmajor.web.common.documents import WRITERS, Opened, work_page
from etatmajor.web.common.pages import Data, say
from etatmajor.web.common.setting_fields import labelled, setting_field, typed_value
from etatmajor.web.skirmish import saving


@work_page(saving.KIND, WRITERS)
def page(opened: Opened) -> HttpResponse:
    settings, usual, labels = saving.roster_of(opened.work).settings, Settings(), _labels()

    def changed(roster: Roster, data: Data) -> Roster:
        file = roster_to_data(roster)
        kept = {key: value for key, value in file.get("settings", {}).items() if key not in labels}
        typed = {key: typed_value(data[key], getattr(usual, key)) for key in labels if data[key]}
        with labelled({f"settings.{key}": label for key, label in labels.items()}):
            return roster_from_data(file | {"settings": kept | typed})

    def act(data: Data) -> str:
        saving.save(opened.work, lambda roster: changed(roster, data))
        return opened.url()

    fields = {key: setting_field(label, getattr(settings, key), getattr(usual, key)) for key, label in labels.items()}
    return opened.form(say("Settings"), fields, act)


def _labels() -> dict[str, str]:
    return {
        "highest_morale": say("Highest morale of a figure (K1)"),
        "crew_size": say("Least and most figures in a crew (K3)"),
        "half_squad_size": say("Least and most figures in a half-squad (K3)"),
        "squad_size": say("Least and most figures in a squad (K3)"),
        "fire_divisor": say("What a unit’s fire is divided by (K4)"),
        "casualty_penalty": say("Morale lost for each casualty (K5)"),
        "link_distance": say("Metres within which two figures are always linked (K6)"),
        "enemy_distance": say("Metres within which an enemy breaks a link of sight (K6)"),
        "separation_penalty": say("Penalty on a test, for each comrade that a figure is cut off from (K8)"),
        "split_nations": say("Nations whose squads may split (K11)"),
        "split_size": say("Figures that a squad needs to split (K11)"),
        "morale_per_will": say("A character’s morale for each point of will (K13)"),
        "highest_will": say("Highest will of a character (K13)"),
    }
