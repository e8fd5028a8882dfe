"""The forms that write, edit and hide a post."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from etatmajor.core import InputError
from etatmajor.store.club.threads import access, posts
from etatmajor.store.club.viewer import viewing
from etatmajor.web.campaign.threads.addresses import post_or_404, post_url
from etatmajor.web.campaign.threads.text import post_html
from etatmajor.web.campaign.threads.thread import render_thread
from etatmajor.web.campaign.visit import SEATED, UMPIRES, Visit, campaign_page
from etatmajor.web.common.form_ids import form_id
from etatmajor.web.common.pages import Data, causes, form_page, is_scripted, onward, say, text_field


@campaign_page(SEATED)
def write(visit: Visit, thread: str) -> HttpResponse:
    request, text = visit.request, visit.request.POST.get("text", "")
    if request.method != "POST":
        return redirect(visit.url("thread", thread))
    try:
        with visit.writing() as viewer:
            post = posts.write(viewer, thread, text, with_orders="with_orders" in request.POST)
    except InputError as error:
        return _refused(visit, thread, text, error)
    if is_scripted(request):  # the page stays, so its next post needs an id of its own
        return HttpResponse(form_id(request), "text/plain")
    back = onward(request, "")
    return redirect(f"{back}#post-{post.number}" if back else post_url(visit, thread, post.number))


def _refused(visit: Visit, key: str, text: str, error: InputError) -> HttpResponse:
    """The text comes back in the box of the thread where it can now be sent."""
    with viewing(visit.campaign.name, visit.viewer.seat) as viewer:
        thread = access.find_thread(viewer, key)
        if thread and access.is_past(viewer, thread):
            thread = access.find_thread(viewer, access.side_key(thread.side, viewer.turn))
        if thread is None:
            raise Http404
        warned = isinstance(error, posts.OrdersInTheOpen)
        return render_thread(Visit(visit.request, viewer), thread, 400, errors=causes(error), text=text, warned=warned)


@campaign_page(SEATED)
def edit(visit: Visit, thread: str, post: int) -> HttpResponse:
    found, back = post_or_404(visit, thread, post), post_url(visit, thread, post)
    if not posts.may_edit(visit.viewer, found):
        raise Http404

    def save(data: Data) -> str:
        with visit.writing() as viewer:
            posts.edit(viewer, thread, post, data["text"], found.text)
        return back

    hint = say("To withdraw the post, remove all its text. Readers see that it was edited.")
    box = forms.Textarea({"rows": 8, "class": "prose", "dir": "auto"})
    text = forms.CharField(label=say("Your post"), initial=found.text, required=False, widget=box, help_text=hint)
    return form_page(visit.request, say("Edit your post"), {"text": text}, save, edits=True, **_page(visit, back))


@campaign_page(UMPIRES)
def hide(visit: Visit, thread: str, post: int, hidden: bool) -> HttpResponse:
    found, back = post_or_404(visit, thread, post), post_url(visit, thread, post)
    if not posts.may_hide(visit.viewer, found):
        raise Http404

    def act(data: Data) -> str:
        with visit.writing() as viewer:
            posts.set_hidden(viewer, thread, post, hidden, data.get("reason", ""))
        return back

    title = say("Hide this post") if hidden else say("Show this post again")
    fields = {"reason": text_field(say("Why, for the thread's readers"), required=False)} if hidden else {}
    quoted = {"name": found.name, "html": post_html(visit, found.text, found.side)}
    return form_page(visit.request, title, fields, act, submit=title, quoted=quoted, **_page(visit, back))


def _page(visit: Visit, back: str) -> Data:
    return {"visit": visit, "back": back, "template": "campaign/threads/form.html"}
