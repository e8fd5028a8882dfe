from django import template
from django.utils.html import format_html

from etatmajor.web.common import pages
from etatmajor.web.settings import MOST_REQUEST_BYTES

register = template.Library()


@register.simple_tag(name="say")
def say(text: str, **values: object) -> str:
    """`{% say "Turn {turn}" turn=name %}`. Django escapes what this returns."""
    return pages.say(str.__str__(text), **values)


@register.simple_tag(takes_context=True)
def form_token(context: template.Context) -> str:
    """The hidden fields that every form sent by POST must have."""
    return format_html('<input type="hidden" name="csrfmiddlewaretoken" value="{}">', context["csrf_token"])


@register.simple_tag
def language_code() -> str:
    return pages.language().code


@register.simple_tag
def upload_limit() -> str:
    """The attributes with which the page's script refuses a file before it is sent."""
    cause = pages.say("The files are above the limit of {limit} MB.", limit=MOST_REQUEST_BYTES // 2**20)
    return format_html('data-most-bytes="{}" data-too-large="{}"', MOST_REQUEST_BYTES - 2**14, cause)
