"""The form of a roster's `[settings]`. The stand-ins are on the roster's own page, where each is confirmed alone."""

from django.http import QueryDict

from etatmajor.formats.skirmish.settings import SETTINGS
from etatmajor.skirmish import Settings
from etatmajor.skirmish.editing.roster import change_settings
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import setting_field
from etatmajor.web.common.pages import say


@edit_page(SavedRoster)
def page(saved: SavedRoster, query: QueryDict) -> Edit[SavedRoster]:
    fields = {
        key: setting_field(label, SETTINGS[key][1], getattr(saved.roster.settings, key), getattr(Settings, key))
        for key, label in _labels().items()
    }
    return Edit(say("Settings"), fields, lambda data: saved.edited(change_settings, **data))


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
