from django.urls import path

from etatmajor.web.tabletop import builder, files, listing, live, play, table
from etatmajor.web.tabletop.saving import KIND
from etatmajor.web.works import WRITERS, common_routes, work_page

app_name = KIND
_page = work_page(KIND)
urlpatterns = [
    path("", listing.page, name="list"),
    path("import/", files.upload, name="upload"),
    path("worker.js", listing.worker, name="worker"),
    path("<slug:token>/", _page(builder.page), name="open"),
    path("<slug:token>/play/", _page(play.page), name="play"),
    path("<slug:token>/table/", _page(table.page), name="table"),
    path("<slug:token>/version/", _page(live.version), name="version"),
    path("<slug:token>/files/<str:name>", _page(files.file), name="file"),
    path("<slug:token>/import/", work_page(KIND, WRITERS)(files.merge), name="import"),
    *common_routes(KIND),
]
