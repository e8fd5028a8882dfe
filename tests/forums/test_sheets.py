import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from etatmajor.core.errors import InputError
from tests.forums.forum import ATTACK, causes, gist, read, standing

HEADER = ["Formation", "Posture", "Attitude", "Destination"]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        "Formation\tPosture\tAttitude\tRégion 1\tRégion 2\n180\tPrudente\tC\t14\t50",
        "sep=;\nOrdres, tour 3\n\nRÉGION 2;ATTITUDE;Commentaire;RÉGION 1;POSTURE;N°\n;;;;;\n50;C;21 ?;14;Prudente;180",
        'Unidad,Región,Postura,Actitud,Destino\n180.0,61,Prudente,C,"14, 50"',
        "Unit,Current region,Posture,Attitude,Destination,\n180,61,cautious,C,14,50\n53,72,,,,",
        "| Formation | Posture | A/C | Destination |\n|---|---|---|---|\n| 180 | Prudente | C | 14 - 50 |",
        "Formation;Ordre\n180;Prudente - C - 14 - 50",
        "Formation, Posture, Attitude, Destination\n180 – Prudente – C – 14 – 50",
        '"180","Prudente","C","14","50"',
        workbook(Notes=[["Rien"]], Ordres=[[], [None, *HEADER], [None, 180, "Prudente", "C", "14 - 50"]]),
        workbook(Feuille=[[180, "Prudente", "C", 14, 50]]),
    ],
    ids=range(10),
)
def test_cells(source):
    assert gist(standing(source)) == [(180, "cautious", "C", "land", ("14", "50"))]


def test_rows_are_put_in_order_by_their_dates():
    rows = [
        ["Horodateur", "Officier", *HEADER],
        [datetime.datetime(2025, 11, 4, 9), "Tournepic", 212, "Courageuse", "A", 21],
        [datetime.datetime(2025, 11, 3, 9), "Tournepic", 212, "Prudente", "A", "Non"],
    ]
    assert [(o.text, o.author, o.line, o.time.day) for o in standing(workbook(A=rows))] == [(ATTACK, "Tournepic", 2, 4)]


def test_a_bad_row_is_never_chat():
    table = "Formation;Posture;Attitude;Région;Date\n9;;;99;\n12;brave;A;21;mardi\n7;brave;A;72;2025-11-03"
    assert [cause[:19] for cause in causes(table)] == ["99 is not a posture", "its date, mardi, ca"]


def test_the_other_sides_orders_are_neither_taken_nor_shown():
    ours, theirs = [12, "brave", "A", 21], [12, "heroic", "A", 99]
    by_sheet = workbook(Axe=[HEADER, ours], Alliés=[HEADER, theirs])
    by_row = workbook(Tous=[["Camp", *HEADER], ["Axe", *ours], ["Alliés", *theirs]])
    assert [each.text for each in read(by_sheet) + read(by_row)] == ["12 – brave – A – 21"] * 2


def test_two_sheets_of_orders_are_ambiguous():
    with pytest.raises(InputError, match=r"several sheets .*Juin, Juillet"):
        read(workbook(Juin=[HEADER], Juillet=[HEADER]))


@pytest.mark.parametrize("cell", ["#N/A", "=B9"])
def test_a_formula_with_no_value_is_not_an_empty_cell(cell):
    assert "unknown region" in causes(workbook(A=[[*HEADER, "Destination 2"], [180, "brave", "A", 14, cell]]))[0]


def test_limits_of_a_workbook():
    with pytest.raises(InputError, match="spans more than"):
        read(workbook(A=[HEADER, *[[]] * 400, {"XFD": 1}]))
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read(other.getvalue())
