"""What was understood of a table, before it is applied."""

from collections import Counter
from typing import Any

from etatmajor.core import terms
from etatmajor.core.imports import Imported
from etatmajor.reports.document import Bullets, Document, Paragraph, grid, section
from etatmajor.reports.language import Language

_STATES = terms("row of a table", ("added", "changed", "same", "removed"))
_LOOKED_AT_FIRST = ("removed", "changed", "added", "same")


def _counts(imported: Imported[Any]) -> dict[str, int]:
    counts = Counter[str](change.state for change in imported.changes)
    return {state: counts[state] for state in _STATES} | {"kept": imported.kept}


def table_data(imported: Imported[Any], language: Language) -> dict[str, object]:
    rows = [{"state": change.state, "cells": change.cells, "changed": change.changed} for change in imported.changes]
    return {
        **_counts(imported),
        "header": imported.header,
        "rows": rows,
        "notes": list(map(language.show, imported.notes)),
    }


def _changes_table(imported: Imported[Any], language: Language, most: int | None) -> Document:
    """A column that is blank all the way down is left out, for the table to fit a screen."""
    changes = list(imported.changes)
    if most and len(changes) > most:
        changes = sorted(changes, key=lambda change: _LOOKED_AT_FIRST.index(change.state))[:most]
    used = [index for index in range(len(imported.header)) if any(change.cells[index] != "" for change in changes)]
    rows = [
        [
            language.show(_STATES[change.state]) + (f" ({', '.join(change.changed)})" if change.changed else ""),
            *(change.cells[index] for index in used),
        ]
        for change in changes
    ]
    return grid(["", *(imported.header[index] for index in used)], rows)


def table_document(imported: Imported[Any], language: Language, most: int | None = None) -> Document:
    """Of more than `most` rows, those that remove or change something are shown first."""
    total = language.say(
        "Added: {added}. Changed: {changed}. The same: {same}. Removed: {removed}. Not in the table, and kept: {kept}.",
        **_counts(imported),
    )
    notes: Document = [Bullets(list(map(language.show, imported.notes)))] if imported.notes else []
    if most and len(imported.changes) > most:
        total += " " + language.say("Only {most} rows are shown.", most=most)
    return [*_changes_table(imported, language, most), Paragraph(total), *section(language.say("To check"), notes)]
