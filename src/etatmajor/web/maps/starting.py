"""The list of one's maps, a new one from whatever a club has, and what a finished one becomes."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.campaign import Position
from etatmajor.campaign.editing import map
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.campaign import read_example
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.formats.campaign.position import USUAL_SIDES, parse_position, parse_upload, position_from_data
from etatmajor.formats.examples import example_names
from etatmajor.formats.importing.result import POSITION, stem
from etatmajor.formats.spreadsheets.campaign import FIRST_TURN
from etatmajor.formats.supply.uploads import Find, bare
from etatmajor.formats.text import decode
from etatmajor.formats.toml import parse_toml
from etatmajor.reports.document import Document, Heading, Paragraph
from etatmajor.reports.importing import import_document
from etatmajor.store.club.campaigns import start_campaign
from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage
from etatmajor.web import home
from etatmajor.web.common.documents import WRITERS, Opened, list_page, own_page, work_page
from etatmajor.web.common.pages import Data, form_page, language, say, text_field
from etatmajor.web.common.preview import Understood, preview_page, sent_content
from etatmajor.web.common.uploads import own_zip, parsable, safe_name, understand_upload
from etatmajor.web.maps import drafts
from etatmajor.web.maps.files import picture_field


class _Start(NamedTuple):
    position: Position
    artwork: dict[str, bytes]
    remarks: Document


@own_page
def maps(request: HttpRequest, person: Person) -> HttpResponse:
    examples = {name: read_example(name) for name in example_names("campaign")}

    def start(name: str) -> Work:
        return drafts.create(person, examples[name].title, examples[name], read_artwork(examples[name].map))

    return list_page(
        request,
        person,
        drafts.KIND,
        {name: say("The example: {title}", title=position.title) for name, position in examples.items()},
        start,
        title=say("Campaign maps"),
        intro=say(
            "Make a map for a campaign of your own: on a picture, from a scenario, from TripleA or from a spreadsheet."
        ),
        links=[(reverse("maps:new"), say("A new map"))],
    )


@own_page
def new(request: HttpRequest, person: Person) -> HttpResponse:
    def act(data: Data) -> str:
        artwork = {"image": data["picture"].read()} if data["picture"] else {}
        work = drafts.create(person, data["name"], map.blank(FIRST_TURN, USUAL_SIDES), artwork)
        return reverse("maps:open", args=[work.token])

    fields = {
        "name": text_field(say("The map's name"), storage.LONGEST_NAME),
        "picture": picture_field(say("Start from a picture of your map (PNG or JPEG)"), required=False),
    }
    intro = say("With no picture, you start from a blank sheet.")
    links = [(reverse("maps:list"), say("Or start from the example, or from a file"))]
    return form_page(request, say("A new map"), fields, act, intro=intro, submit=say("Begin"), links=links)


@own_page
def new_from_file(request: HttpRequest, person: Person) -> HttpResponse:
    def read(content: bytes, file: str, _: Data) -> Understood:
        position, artwork, remarks = _understand(content, file)
        drafts.check_size(position)
        make_atlas(position.map, artwork)  # a damaged picture is refused now
        name = position.title or stem(file) or say("A new map")
        counts = say(
            "Regions: {regions}. Formations: {formations}.",
            regions=len(position.owners),
            formations=len(position.formations),
        )
        return Understood([Heading(name), Paragraph(counts), *remarks], name)

    def apply(name: Any) -> str:
        position, artwork, _ = _understand(*sent_content(request))
        return reverse("maps:open", args=[drafts.create(person, name, position, artwork).token])

    intro = say("A position, the zip of one with its picture, or the zip of a TripleA map.")
    return preview_page(request, say("Import a file"), {}, read, apply, intro=intro, back=reverse("maps:list"))


def _understand(content: bytes, file: str) -> _Start:
    if not file or file.lower().endswith((".toml", ".txt")):
        return _alone(content, file)
    if find := own_zip(content, file):
        return _unpacked(find)
    found = understand_upload({safe_name(file): content}, {})
    if found.game != "campaign":
        raise refusal(Message("this is a map of hexes: open it on the supply board"), file)
    # Our own importer wrote this text, and reading it opens neither its atlas nor any other file.
    position = parse_position(str(found.files[POSITION]), folder=".")
    atlas = found.files.get("atlas.json", "")
    artwork = {"atlas": atlas.encode() if isinstance(atlas, str) else atlas} if atlas else {}
    return _Start(position, artwork, import_document(found, language())[1:])


def _alone(content: bytes, file: str) -> _Start:
    position = parse_upload(parsable(content, file), file)
    return _Start(position, read_artwork(position.map), [])


def _unpacked(find: Find) -> _Start:
    """The atlas and the picture that it names are looked for in the zip, never on the disk."""
    content = parsable(find(POSITION) or b"", POSITION)
    data = parse_toml(decode(content, POSITION), POSITION)
    named = [kind for kind in ("atlas", "image") if kind in data]
    artwork: dict[str, bytes] = {kind: found for kind in named if (found := find(bare(str(data[kind]))))}
    if "map" in data or len(artwork) < len(named):
        return _alone(content, POSITION)
    return _Start(position_from_data(data), artwork, [])


@work_page(drafts.KIND, WRITERS)
def play(opened: Opened) -> HttpResponse:
    person = home.admin(opened.request)

    def act(data: Data) -> str:
        position = replace(drafts.position_of(opened.work), title=opened.work.name)
        pk = start_campaign(person, data["name"], data["side"], position, drafts.artwork_of(opened.work))
        return home.campaign_started(opened.request, pk)

    fields = {"name": text_field(say("The campaign's name"), 80, initial=opened.work.name), "side": home.side_field()}
    intro = say("The campaign takes a copy of the map as it is now.")
    return opened.form(say("Start a campaign on it"), fields, act, intro=intro, submit=say("Create the campaign"))
