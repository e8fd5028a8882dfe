"""A draft's page of files: its downloads, its tables and its picture."""

from django.http import Http404, HttpResponse

from etatmajor.store.documents import storage
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.web.common.documents import WRITERS, Opened, document_page, files_page, zip_download
from etatmajor.web.common.editing import Edit, edit_reply
from etatmajor.web.common.fields import picture_field
from etatmajor.web.common.importing import table_download, table_links, table_page
from etatmajor.web.common.pages import say


@document_page(DraftMap)
def page(opened: Opened[DraftMap]) -> HttpResponse:
    imports = [(opened.url("import regions"), say("Regions as a spreadsheet"))]
    downloads = [*table_links(opened, "regions")]
    if opened.read().view.owners:
        imports.append((opened.url("import formations"), say("Formations as a spreadsheet")))
        whole = (opened.url("file", "position.zip"), say("The position, with its picture"))
        downloads = [whole, *downloads, *table_links(opened, "formations")]
    if "image" in storage.file_names(opened.work):
        imports.append((opened.url("import picture"), say("Replace the picture")))
    return files_page(opened, imports, downloads)


@document_page(DraftMap)
def file(opened: Opened[DraftMap], name: str) -> HttpResponse:
    if name == "position.zip":
        return zip_download(opened.read().export(opened.work.name, storage.files_of(opened.work, *ARTWORK)), name)
    return table_download(opened.read(), name)


import_table = document_page(DraftMap, WRITERS)(table_page)


@document_page(DraftMap, WRITERS)
def import_picture(opened: Opened[DraftMap]) -> HttpResponse:
    if not (old := storage.files_of(opened.work, "image").get("image")):
        raise Http404

    def describe(draft: DraftMap, _: object) -> Edit[DraftMap]:
        fields = {"picture": picture_field(say("The new picture"), required=True)}
        return Edit(
            say("Replace the picture"),
            fields,
            lambda data: draft.with_picture(old, b"".join(data["picture"].chunks())),
            say("Undo cannot bring the old picture back."),
        )

    return edit_reply(opened, describe)
