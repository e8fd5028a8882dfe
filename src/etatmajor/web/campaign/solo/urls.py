"""The pages that come before a solo game. The game's own are among its campaign's."""

from django.urls import path

from etatmajor.web.campaign.solo import start

app_name = "solo"
urlpatterns = [
    path("", start.start, name="start"),
    path("file/", start.from_file, name="from file"),
    path("pictures/<slug:key>.svg", start.picture, name="picture"),
]
