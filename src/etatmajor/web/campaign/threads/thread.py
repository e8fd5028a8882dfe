"""A thread: on a page of its own, within a battle's page, and as the latest posts for the page's script."""

from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor.core import is_number
from etatmajor.store.club.commanders import commands_in
from etatmajor.store.club.models import Post, Thread
from etatmajor.store.club.threads import access, posts, reading
from etatmajor.store.club.threads.access import Kind
from etatmajor.store.club.threads.titles import title_of, turn_of
from etatmajor.web.campaign.plan.marks import plan_context
from etatmajor.web.campaign.threads.emblems import emblem_of, initial_of
from etatmajor.web.campaign.threads.listing import audience_of, thread_rows
from etatmajor.web.campaign.threads.orders import order_cards
from etatmajor.web.campaign.threads.text import post_html
from etatmajor.web.campaign.visit import ANYONE, Visit, campaign_page
from etatmajor.web.common.pages import is_scripted, language, person_of

PAGE, EMBEDDED = 30, 8  # posts
_CONTEXT = 2  # posts before the one that a page opens on


@campaign_page(ANYONE)
def thread_page(visit: Visit, thread: str) -> HttpResponse:
    request, found = visit.request, access.find_thread(visit.viewer, thread)
    if found is None:
        if not person_of(request):
            return redirect_to_login(request.get_full_path())
        raise Http404
    if is_scripted(request):
        if _asked(visit, "version") == found.version:
            return HttpResponse(status=204)
        return visit.render("campaign/threads/posts.html", "", talk=_posts(visit, found, PAGE))
    if not found.last and access.is_past(visit.viewer, found):
        return redirect(visit.url("thread", access.side_key(found.side, visit.viewer.turn)))
    return render_thread(visit, found)


def render_thread(visit: Visit, thread: Thread, status: int = 200, **more: Any) -> HttpResponse:
    viewer, talk = visit.viewer, _talk(visit, thread, PAGE) | more
    if thread.kind == Kind.SIDE:
        before, after = (each and thread_rows(visit, [each])[0] for each in reading.neighbours(viewer, thread))
        talk |= {"turn_before": before, "turn_after": after}
        if thread.side == viewer.own_side and not access.is_past(viewer, thread):
            talk["plan"] = plan_context(visit)
    if access.is_past(viewer, thread):
        talk["open_turn"] = visit.url("thread", access.side_key(thread.side, viewer.turn))
    if thread.kind == Kind.BATTLE and commands_in(viewer, access.subject_of_thread(thread)):
        is_open = (sheet := visit.sheet(thread.battle)) and sheet.date == thread.turn
        talk["battle"] = (
            visit.url("battle", thread.battle) if is_open else visit.url("result", thread.turn, thread.battle)
        )
    return visit.render(
        "campaign/threads/page.html",
        title_of(thread, visit.words),
        status,
        subtitle=turn_of(thread, visit.words),
        emblem=emblem_of(visit, thread),
        talk=talk,
        present=thread_rows(visit, reading.present_threads(viewer)),
    )


def battle_thread(visit: Visit, subject: str) -> dict[str, Any]:
    """The context of `campaign/threads/thread.html`, which shows nothing to one who may not read the thread."""
    thread = access.find_thread(visit.viewer, access.battle_key(subject))
    return {"talk": thread and _talk(visit, thread, EMBEDDED) | {"embedded": True}}


def _talk(visit: Visit, thread: Thread, size: int) -> dict[str, Any]:
    return _posts(visit, thread, size) | {
        "audience": audience_of(visit, thread),
        "may_write": access.may_write(visit.viewer, thread),
        "most": posts.MOST_CHARACTERS,
        # A side's draft follows it into the next turn.
        "draft": f"{visit.campaign.pk} {visit.request.user.pk} {thread.side or thread.key}",
    }


def _asked(visit: Visit, name: str) -> int | None:
    value = visit.request.GET.get(name, "")
    return int(value) if len(value) < 10 and is_number(value) else None


def _posts(visit: Visit, thread: Thread, size: int) -> dict[str, Any]:
    """Some posts about the one that is asked for, or else about the first unread.

    They then count as read, unless they are far down a battle's page. Its script asks again once they are in sight.
    """
    viewer, wanted = visit.viewer, _asked(visit, "post")
    read, start = reading.read_up_to(viewer, thread), _asked(visit, "from")
    first = max(min(start or thread.last, thread.last), 1)
    if not start:
        first = max(min((wanted or read + 1) - _CONTEXT, thread.last - size + 1), 1)
    last = min(first + size - 1, thread.last)
    shown = reading.posts_of(thread, first - 1, last)
    days = {post.number: post.written.astimezone(visit.zone).date() for post in shown}
    shown = [post for post in shown if post.number >= first]
    if last > read and visit.request.method == "GET" and size != EMBEDDED:
        reading.mark_read(viewer, thread, last)
    url, cards = visit.url("thread", thread.key), order_cards(visit, thread, shown)
    unread = next((post.number for post in shown if post.number > read and not posts.is_own(viewer, post)), None)
    rows = [_row(visit, post) | {"orders": cards.get(post.number)} for post in shown]
    for row, post in zip(rows, shown, strict=True):
        if days[post.number] != days.get(post.number - 1) or (post.number == first and size == PAGE and not start):
            row["day"] = language().day(days[post.number], "full")
    return {
        "thread": thread,
        "url": url,
        "rows": rows,
        "unread": unread,
        "new": thread.last - read,
        "opens_on": None if start else wanted or unread or last,
        "earlier": first > 1 and f"{url}?from={max(first - PAGE, 1)}#post-{first - 1}",
        "later": last < thread.last and f"{url}?from={last + 1}",
        "latest": last + PAGE < thread.last and f"{url}?post={thread.last}#post-{thread.last}",
    }


def _row(visit: Visit, post: Post) -> dict[str, Any]:
    """The post itself is not given to the template, since its text may be hidden."""
    viewer, local = visit.viewer, post.written.astimezone(visit.zone)
    return {
        name: getattr(post, name) for name in ("number", "name", "side", "by_umpire", "hidden_by", "hidden_for")
    } | {
        "officer": post.officer if post.officer.casefold() != post.name.casefold() else "",
        "initial": initial_of(visit, post),
        "time": f"{local:%H:%M}",
        "written": local.isoformat(timespec="minutes"),
        "edited": post.edited and visit.time(post.edited),
        "stamp": f"{post.edited and post.edited.timestamp()} {bool(post.hidden_by)}",
        "html": post_html(visit, post.text, post.side) if posts.may_read(viewer, post) else "",
        "own": posts.is_own(viewer, post),
        "may_edit": posts.may_edit(viewer, post),
        "may_hide": posts.may_hide(viewer, post) and (post.hidden_by or (post.text and not posts.is_own(viewer, post))),
    }
