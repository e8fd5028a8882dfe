"""The form of a roster's `[settings]`. The stand-ins are on the roster's own page, where each is confirmed alone."""

from django.http import QueryDict

from etatmajor.formats.skirmish.settings import SETTINGS
from etatmajor.reports.skirmish.words import SETTING_NAMES, nation_name
from etatmajor.skirmish import Settings
from etatmajor.skirmish.editing.roster import change_settings
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.editing import Edit, edit_page
from etatmajor.web.common.fields import setting_field
from etatmajor.web.common.pages import language, say


@edit_page(SavedRoster)
def page(saved: SavedRoster, query: QueryDict) -> Edit[SavedRoster]:
    fields = {
        key: setting_field(
            language().show(label), SETTINGS[key][1], _shown(saved.roster.settings, key), _shown(Settings(), key)
        )
        for key, label in SETTING_NAMES.items()
        if key not in STAND_INS
    }
    return Edit(say("Settings"), fields, lambda data: saved.edited(change_settings, **data))


def _shown(settings: Settings, key: str) -> object:
    if key == "split_nations":
        return tuple(language().show(nation_name(nation)) for nation in settings.split_nations)
    return getattr(settings, key)
