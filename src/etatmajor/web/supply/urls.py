from django.urls import path

from etatmajor.store.documents.boards import Board
from etatmajor.web.common.documents import common_routes
from etatmajor.web.supply import (
    cost_form,
    files,
    hex_form,
    importing,
    listing,
    map_forms,
    move_preview,
    phases,
    settings,
    sides_form,
    unit_form,
    views,
)
from etatmajor.web.supply.logistics import transport_forms

app_name = Board.kind
urlpatterns = [
    path("new/", map_forms.new_map, name="new"),
    *common_routes(
        Board,
        listing=listing.page,
        new_from_file=importing.new_from_file,
        main=views.page,
        settings_form=settings.page,
        files=files.page,
        file=files.file,
    ),
    path("<slug:token>/import/", importing.into_board, name="import"),
    path("<slug:token>/import/units/", importing.units, name="import units"),
    path("<slug:token>/picture/", views.scan, name="picture"),
    path("<slug:token>/state/", views.state, name="state"),
    path("<slug:token>/move-preview/", move_preview.page, name="move preview"),
    path("<slug:token>/advice/<str:name>/", views.advice, name="advice"),
    path("<slug:token>/phases/", phases.page, name="phases"),
    path("<slug:token>/grid/", map_forms.grid, name="grid"),
    path("<slug:token>/costs/", cost_form.page, name="costs"),
    path("<slug:token>/unit/", unit_form.page, name="unit"),
    path("<slug:token>/hex/", hex_form.page, name="hex"),
    path("<slug:token>/transport/", transport_forms.transport, name="transport"),
    path("<slug:token>/rail/", transport_forms.rail, name="rail"),
    path("<slug:token>/sides/", sides_form.page, name="sides"),
]
