"""A draft map from an upload: a position, a zip of one with its picture, or a TripleA map."""

import io
from collections.abc import Sequence
from typing import cast

from etatmajor.campaign import NEUTRAL, Position
from etatmajor.core import Message, refusal
from etatmajor.formats.campaign.atlas import read_artwork
from etatmajor.formats.campaign.position import parse_position, parse_upload, position_from_data, side_names
from etatmajor.formats.importing.archives import Archive, is_zip
from etatmajor.formats.importing.result import POSITION, stem
from etatmajor.formats.supply.uploads import Find, bare
from etatmajor.formats.text import decode, file_error
from etatmajor.formats.toml import parse_toml
from etatmajor.formats.values import converted
from etatmajor.reports.document import Document, Heading, Paragraph
from etatmajor.reports.importing import import_document
from etatmajor.reports.language import Language
from etatmajor.store.documents.content import Data, Files
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.store.documents.uploads import Sent, Upload, own_zip, parsable, safe_name, understand_upload


def map_upload(into: None, sent: Sent) -> Upload:
    language = Language(sent.language)
    draft, remarks, players = _understand(sent.content, sent.name, sent.options.get("rows") or (), language)
    seen = draft.view
    name = seen.title or stem(sent.name) or language.say("A new map")
    counts = language.say(
        "Regions: {regions}. Formations: {formations}.", regions=len(seen.owners), formations=len(seen.formations)
    )
    return Upload(name, draft, [Heading(name), Paragraph(counts), *remarks], players=players, sides=seen.sides)


def own_position(content: bytes, file: str) -> tuple[Position, Files]:
    """A position file, or the zip of one as the editor gives it, with its artwork."""
    if find := own_zip(content, file):
        return _unpacked(find)
    if is_zip(content) and "journal.jsonl" in Archive(io.BytesIO(content), file).names:
        raise file_error(file, Message("this is the export of a campaign; use “Restore a campaign from its export”"))
    if is_zip(content):
        cause = Message("this zip has no position.toml; to start from a TripleA map, open it in Campaign maps first")
        raise file_error(file, cause)
    return _alone(content, file)


def _understand(
    content: bytes, file: str, rows: Sequence[tuple[str, str]], language: Language
) -> tuple[DraftMap, Document, list[Data]]:
    if not file and content.lstrip().startswith(b"<"):  # no TOML begins so
        file = "game.xml"
    if not file or file.lower().endswith((".toml", ".txt")) or own_zip(content, file):
        return DraftMap.new(*own_position(content if is_zip(content) else parsable(content, file), file)), [], []
    found = understand_upload({safe_name(file): content}, {}, language, _chosen(rows))
    if found.game != "campaign":
        raise refusal(Message("this is a map of hexes: open it on the supply board"), file)
    # Our own importer wrote this text, and reading it opens neither its atlas nor any other file.
    position = parse_position(str(found.files[POSITION]), folder=".")
    atlas = found.files.get("atlas.json", "")
    artwork = {"atlas": atlas.encode() if isinstance(atlas, str) else atlas} if atlas else {}
    return (
        DraftMap.new(position, artwork),
        import_document(found, language)[1:],
        cast(list[Data], found.details["players"]),
    )


def _chosen(rows: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    """Two rows with no player name the sides. Each other row gives a player the side "0" or "1", or none."""
    if not rows:
        return {}
    names = converted(side_names, [name.strip() for player, name in rows if not player])
    chosen: dict[str, list[str]] = {name: [] for name in (*names, NEUTRAL)}
    for player, side in rows:
        if player:
            chosen[dict(zip("01", names, strict=True)).get(side, NEUTRAL)].append(player)
    return chosen


def _alone(content: bytes, file: str) -> tuple[Position, Files]:
    position = parse_upload(content, file)
    return position, read_artwork(position.map)


def _unpacked(find: Find) -> tuple[Position, Files]:
    """The atlas and the picture that it names are looked for in the zip, never on the disk."""
    content = parsable(find(POSITION) or b"", POSITION)
    data = parse_toml(decode(content, POSITION), POSITION)
    named = [kind for kind in ARTWORK if kind in data]
    artwork: dict[str, bytes] = {kind: found for kind in named if (found := find(bare(str(data[kind]))))}
    if "map" in data or len(artwork) < len(named):
        return _alone(content, POSITION)
    return position_from_data(data, starting=True), artwork
