from django import template

from etatmajor.web import pages

register = template.Library()


@register.simple_tag(name="say")
def say(text: str, **values: object) -> str:
    """`{% say "Turn {turn}" turn=name %}`. Django escapes what this returns."""
    return pages.say(str.__str__(text), **values)


@register.simple_tag
def language_code() -> str:
    return pages.language().code
