"""The id that each page gives its forms. It is signed, and says whom the page was shown to."""

import secrets

from django.core import signing
from django.http import HttpRequest

_SALT = "etatmajor.form"


def form_id(request: HttpRequest) -> str:
    if "form_id" not in vars(request):
        vars(request)["form_id"] = signing.Signer(salt=_SALT).sign(
            f"{request.user.pk or 0}.{secrets.token_urlsafe(12)}"
        )
    return str(vars(request)["form_id"])


def shown_to(request: HttpRequest) -> int | None:
    """The account that the sent form was shown to, or 0 for a guest. None if it is not a form of this site's."""
    try:
        return int(signing.Signer(salt=_SALT).unsign(request.POST.get("form_id", "")).partition(".")[0])
    except signing.BadSignature:
        return None
