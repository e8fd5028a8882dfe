from django.urls import path

from etatmajor.store.documents.maps import DraftMap
from etatmajor.web.common.documents import common_routes
from etatmajor.web.maps import balance, crop, details, editor, files, scenario, starting

app_name = DraftMap.kind
urlpatterns = [
    path("new/", starting.new, name="new"),
    *common_routes(
        DraftMap,
        listing=starting.maps,
        new_from_file=starting.new_from_file,
        main=editor.editor,
        settings_form=scenario.calendar,
        files=files.page,
        file=files.file,
    ),
    path("<slug:token>/import/regions/", files.import_table, {"name": "regions"}, name="import regions"),
    path("<slug:token>/import/formations/", files.import_table, {"name": "formations"}, name="import formations"),
    path("<slug:token>/import/picture/", files.import_picture, name="import picture"),
    path("<slug:token>/picture/", editor.picture, name="picture"),
    path("<slug:token>/backdrop/", editor.backdrop, name="backdrop"),
    path("<slug:token>/sea/", details.sea, name="sea"),
    path("<slug:token>/strait/", details.strait, name="strait"),
    path("<slug:token>/game/", scenario.game, name="game"),
    path("<slug:token>/briefings/", scenario.briefings, name="briefings"),
    path("<slug:token>/crop/", crop.page, name="crop"),
    path("<slug:token>/balance/", balance.page, name="balance"),
    path("<slug:token>/play/", starting.play, name="play"),
]
