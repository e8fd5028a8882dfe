"""Keep only this area: a new map, from the regions that the editor had in sight."""

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpResponse

from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.documents import storage
from etatmajor.store.documents.maps import ARTWORK, DraftMap
from etatmajor.web.common.documents import WRITERS, Opened, create, document_page
from etatmajor.web.common.pages import Data, language, say, text_field, ticks_field


@document_page(DraftMap, WRITERS)
def page(opened: Opened[DraftMap]) -> HttpResponse:
    if not opened.request.user.is_authenticated:  # the new map needs an owner
        return redirect_to_login(opened.request.get_full_path())
    draft, artwork = opened.read(), storage.files_of(opened.work, *ARTWORK)
    try:
        left, top, right, bottom = map(float, opened.request.GET.get("box", "-inf,-inf,inf,inf").split(","))
    except ValueError:
        raise Http404 from None
    words, places = Wording(draft.view, language()), draft.places(artwork)
    inside = [name for name, (x, y) in places.items() if left <= x <= right and top <= y <= bottom]

    def act(data: Data) -> str:
        return create(opened.request, data["name"], draft.cropped({*inside} - {*data["without"]}, artwork))

    name = say("{name}, in part", name=opened.work.name)[: storage.LONGEST_NAME]
    fields = {
        "name": text_field(say("The map's name"), storage.LONGEST_NAME, initial=name),
        "without": ticks_field(
            say("Tick any that you want to leave out too"), [(each, words.region(each)) for each in inside]
        ),
    }
    intro = say(
        "Regions in the area that you were looking at: {count} of {total}. They make a new map, with their formations, "
        "and this one stays as it is. To take another area, go back and move the map.",
        count=len(inside),
        total=len(places),
    )
    notes = [say("The briefings are copied as they are, so read them again.")] if draft.view.briefings else []
    return opened.form(
        say("Keep only this area"), fields, act, intro=intro, notes=notes, submit=say("Make the new map")
    )
