from django.urls import path

from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import common_routes
from etatmajor.web.skirmish import builder, files, importing, listing, live, play, settings, table

app_name = SavedRoster.kind
urlpatterns = [
    path("worker.js", play.worker, name="worker"),
    *common_routes(
        SavedRoster,
        listing=listing.page,
        new_from_file=importing.new_from_file,
        main=builder.page,
        settings_form=settings.page,
        files=files.page,
        file=files.file,
    ),
    path("<slug:token>/import/", importing.into_roster, name="import"),
    path("<slug:token>/play/", play.page, name="play"),
    path("<slug:token>/table/", table.page, name="table"),
    path("<slug:token>/version/", live.version, name="version"),
]
