"""The list of one's maps, a new one from whatever a club has, and what a finished one becomes."""

import datetime
import io
import zipfile
from dataclasses import replace

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from etatmajor.campaign import Position, making
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats import pictures
from etatmajor.formats.campaign import position_to_toml, read_example
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.formats.campaign.position import USUAL_SIDES, parse_position, parse_upload
from etatmajor.formats.examples import example_names
from etatmajor.formats.importing import Import
from etatmajor.formats.importing.result import POSITION
from etatmajor.reports.importing import import_document
from etatmajor.store.club import works
from etatmajor.web import home
from etatmajor.web.maker import drafts
from etatmajor.web.pages import Data, choice_field, download, form_page, html, language, person_of, say, text_field
from etatmajor.web.uploads import safe_name, understand_upload
from etatmajor.web.works import WRITERS, Opened, work_page

FIRST_TURN = datetime.date(1941, 6, 15)


@login_required
def maps(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    assert person
    return render(
        request, "maker/list.html", {"title": say("Campaign maps"), "maps": works.works_of(person, drafts.KIND)}
    )


@login_required
def new(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    assert person

    def act(data: Data) -> HttpResponse | str:
        if sum(bool(data[name]) for name in ("picture", "example", "file")) > 1:
            raise refusal(Message("start from one thing only: a picture, a scenario or a file"))
        position, artwork, found = _start(data)
        url = reverse("maps:open", args=[drafts.create(person, data["name"], position, artwork).token])
        if not found:
            return url
        body = html(import_document(found, language())[1:])
        return render(request, "page.html", {"title": found.title, "body": body, "links": [(url, say("Open the map"))]})

    examples = [(name, read_example(name).title) for name in example_names("campaign")]
    fields = {
        "name": text_field(say("The map's name"), works.LONGEST_NAME),
        "picture": _picture_field(say("Start from a picture of your map (PNG or JPEG)"), required=False),
        "example": choice_field(say("Or from a scenario"), examples, "—"),
        "file": forms.FileField(label=say("Or from a TripleA map (zip) or a position file"), required=False),
    }
    intro = say("With none of these, you start from a blank sheet.")
    return form_page(request, say("New map"), fields, act, intro=intro, submit=say("Begin"), back=reverse("maps:list"))


def _picture_field(label: str, required: bool = True) -> forms.FileField:
    return forms.FileField(label=label, required=required, widget=forms.FileInput({"accept": "image/png,image/jpeg"}))


def _start(data: Data) -> tuple[Position, dict[str, bytes], Import | None]:
    file = data["file"]
    if file and not file.name.lower().endswith((".toml", ".txt")):
        found = _imported(file)
        # Our own importer wrote this text, and reading it opens neither its atlas nor any other file.
        position = parse_position(str(found.files[POSITION]))
        atlas = found.files.get("atlas.json", "")
        return position, {"atlas": atlas.encode() if isinstance(atlas, str) else atlas} if atlas else {}, found
    if file or data["example"]:
        position = parse_upload(file.read(), file.name) if file else read_example(data["example"])
        return position, read_artwork(position.map), None
    return making.blank(FIRST_TURN, USUAL_SIDES), {"image": data["picture"].read()} if data["picture"] else {}, None


def _imported(file: UploadedFile) -> Import:
    found = understand_upload({safe_name(file.name or ""): file.read()}, {})
    if found.game != "campaign":
        raise refusal(Message("this is a map of hexes: open it on the supply board"), file.name or "")
    return found


@work_page(drafts.KIND, WRITERS)
def picture(opened: Opened) -> HttpResponse:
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
        works.put_file(opened.work, "image", content)
        return opened.url()

    return opened.form(say("Replace the picture"), {"picture": _picture_field(say("The new picture"))}, act)


@work_page(drafts.KIND, WRITERS)
def play(opened: Opened) -> HttpResponse:
    person = home.admin(opened.request)

    def act(data: Data) -> str:
        position = replace(drafts.position_of(opened.work), title=opened.work.name)
        return home.begin_campaign(opened.request, person, data, position, drafts.artwork_of(opened.work))

    fields = {"name": text_field(say("The campaign's name"), 80, initial=opened.work.name), "side": home.side_field()}
    intro = say("The campaign takes a copy of the map as it is now.")
    return opened.form(say("Start a campaign on it"), fields, act, intro=intro, submit=say("Create the campaign"))


@work_page(drafts.KIND)
def files(opened: Opened) -> HttpResponse:
    position, artwork = drafts.position_of(opened.work), drafts.artwork_of(opened.work)
    names = {"atlas": "atlas.json", "image": "map" + pictures.suffix(artwork.get("image", b""))}
    game_map = replace(position.map, **{kind: names[kind] for kind in artwork})  # type: ignore[arg-type]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(POSITION, position_to_toml(replace(position, map=game_map, title=opened.work.name)))
        for kind, data in artwork.items():
            archive.writestr(names[kind], data)
    return download(content.getvalue(), "map.zip", "application/zip")
