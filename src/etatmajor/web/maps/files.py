"""A draft's page of files: its downloads, its tables and its picture."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.http import Http404, HttpResponse

from etatmajor.campaign import Position
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats import pictures
from etatmajor.formats.campaign import position_to_toml
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.importing.result import POSITION
from etatmajor.formats.spreadsheets.campaign import Formations, Regions
from etatmajor.formats.spreadsheets.kind import Kind
from etatmajor.store.documents import storage
from etatmajor.web.common.documents import WRITERS, Opened, files_page, work_page
from etatmajor.web.common.pages import Data, download, say
from etatmajor.web.common.spreadsheets import table_download, table_links, table_page
from etatmajor.web.common.uploads import zipped
from etatmajor.web.maps import drafts


@work_page(drafts.KIND)
def page(opened: Opened) -> HttpResponse:
    imports = [(opened.url("import regions"), say("Regions as a spreadsheet"))]
    downloads = [*table_links(opened, "regions", Regions)]
    if drafts.position_of(opened.work).owners:
        imports.append((opened.url("import formations"), say("Formations as a spreadsheet")))
        whole = (opened.url("file", "position.zip"), say("The position, with its picture"))
        downloads = [whole, *downloads, *table_links(opened, "formations", Formations)]
    if "image" in storage.file_names(opened.work):
        imports.append((opened.url("import picture"), say("Replace the picture")))
    return files_page(opened, imports, downloads)


@work_page(drafts.KIND)
def file(opened: Opened, name: str) -> HttpResponse:
    position = drafts.position_of(opened.work)
    if name == "position.zip":
        return download(_packed(replace(position, title=opened.work.name), drafts.artwork_of(opened.work)), name)
    if Path(name).suffix not in (".csv", ".xlsx"):
        raise Http404
    return table_download(_kind(Path(name).stem, position), name)


def _packed(position: Position, artwork: dict[str, bytes]) -> bytes:
    names = {"atlas": "atlas.json", "image": "map" + pictures.suffix(artwork.get("image", b""))}
    atlas, image = (names[kind] if kind in artwork else None for kind in ("atlas", "image"))
    text = position_to_toml(replace(position, map=replace(position.map, atlas=atlas, image=image)))
    return zipped({POSITION: text, **{names[kind]: content for kind, content in artwork.items()}})


def _kind(name: str, position: Position) -> Kind[Position]:
    if name == "regions":
        return Regions(position if position.owners else None)
    if name == "formations" and position.owners:
        return Formations(position)
    raise Http404


@work_page(drafts.KIND, WRITERS)
def import_table(opened: Opened, name: str) -> HttpResponse:
    position = drafts.position_of(opened.work)

    def pack(result: Position) -> Any:
        drafts.check_size(result)
        return position_to_plain(replace(result, date=position.date))

    def save(tables: Any, version: int) -> None:
        drafts.save(opened.work, drafts.from_data(tables), version)

    return table_page(opened, name, _kind(name, position), pack, save)


def picture_field(label: str, required: bool = True) -> forms.FileField:
    return forms.FileField(label=label, required=required, widget=forms.FileInput({"accept": "image/png,image/jpeg"}))


@work_page(drafts.KIND, WRITERS)
def import_picture(opened: Opened) -> HttpResponse:
    """Another picture of the same size takes the old one's place, so the regions stay where they are."""
    artwork, game_map = drafts.artwork_of(opened.work), drafts.position_of(opened.work).map
    if "image" not in artwork:
        raise Http404

    def act(data: Data) -> str:
        content = data["picture"].read()
        old, new = (make_atlas(game_map, {"image": each}).size for each in (artwork["image"], content))
        if old and old != new:
            raise refusal(
                Message("it must be as large as the old one, {width} by {height} pixels", width=old[0], height=old[1])
            )
        storage.put_file(opened.work, "image", content)
        return opened.url()

    return opened.form(say("Replace the picture"), {"picture": picture_field(say("The new picture"))}, act)
