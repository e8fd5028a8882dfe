from django.urls import path

from etatmajor.web.maker import details, editor, starting
from etatmajor.web.maker.drafts import KIND
from etatmajor.web.works import common_routes

app_name = KIND
urlpatterns = [
    path("", starting.maps, name="list"),
    path("new/", starting.new, name="new"),
    path("<slug:token>/", editor.editor, name="open"),
    path("<slug:token>/backdrop.json", editor.backdrop, name="backdrop"),
    path("<slug:token>/image", editor.image, name="image"),
    path("<slug:token>/picture/", starting.picture, name="replace picture"),
    path("<slug:token>/play/", starting.play, name="play"),
    path("<slug:token>/map.zip", starting.files, name="files"),
    path("<slug:token>/sea/", details.sea, name="sea"),
    path("<slug:token>/turn/", details.first_turn, name="turn"),
    path("<slug:token>/tables/<str:name>/", details.import_table, name="import"),
    path("<slug:token>/tables/<str:name>", details.export_table, name="export"),
    *common_routes(KIND),
]
