"""A person's boards, and the ways to start one."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from etatmajor.store.club.models import Person
from etatmajor.web.common.documents import list_page, own_page
from etatmajor.web.common.pages import say
from etatmajor.web.supply.examples import add_example
from etatmajor.web.supply.saved import KIND


@own_page
def page(request: HttpRequest, person: Person) -> HttpResponse:
    return list_page(
        request,
        person,
        KIND,
        {"example": say("The example: the Levant in 1941")},
        lambda _: add_example(person),
        title=say("Supply boards"),
        intro=say("Run the supply phase of the Operational Combat Series: drag counters, and see who is fed and why."),
        links=[(reverse("supply:new"), say("A new map"))],
    )
