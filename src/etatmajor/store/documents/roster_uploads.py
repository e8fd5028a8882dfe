"""A roster from an upload: a roster file or a spreadsheet."""

import re
from pathlib import Path

from etatmajor.formats.skirmish import parse_roster
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.formats.text import decode
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish import check_document
from etatmajor.skirmish import check
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.store.documents.uploads import Sent, Upload, parsable, read_table


def roster_upload(into: SavedRoster | None, sent: Sent) -> Upload:
    """A roster that is pasted, or that Notepad has saved as .txt, is known by the heading of a unit."""
    is_toml = sent.name.lower().endswith(".toml") or re.search(rb"^\[units[.\]]", sent.content, re.MULTILINE)
    if is_toml:
        roster = parse_roster(decode(parsable(sent.content, sent.name), sent.name), name=sent.name)
    else:
        roster, summary = read_table(Figures(into.roster if into else None), sent)
    content, language = into.with_table(roster, {}) if into else SavedRoster.new(roster), Language(sent.language)
    if is_toml:
        summary = check_document(roster, check(roster), language=language)
    return Upload(roster.title or Path(sent.name).stem or language.say("Roster"), content, summary)
