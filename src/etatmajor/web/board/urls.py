"""The supply board."""

from django.urls import path

from etatmajor.web.board import forms, importing, views
from etatmajor.web.works import common_routes

app_name = "supply"
urlpatterns = [
    path("", views.boards, name="list"),
    path("new/", forms.new_map, name="new"),
    path("import/", importing.new_from_file, name="new from file"),
    path("<slug:token>/", views.page, name="open"),
    path("<slug:token>/state/", views.state, name="state"),
    path("<slug:token>/advice/<str:name>/", views.advice, name="advice"),
    path("<slug:token>/scan/", views.scan, name="scan"),
    path("<slug:token>/files/<str:name>", views.file, name="file"),
    path("<slug:token>/grid/", forms.grid, name="grid"),
    path("<slug:token>/costs/", forms.costs, name="costs"),
    path("<slug:token>/unit/", forms.unit, name="unit"),
    path("<slug:token>/hex/", forms.hex, name="hex"),
    path("<slug:token>/sides/", forms.sides, name="sides"),
    path("<slug:token>/import/", importing.into_board, name="import"),
    path("<slug:token>/table/", importing.table, name="table"),
    *common_routes(app_name),
]
