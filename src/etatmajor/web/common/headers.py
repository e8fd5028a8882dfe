"""The headers that every reply carries."""

from django.http import HttpResponse

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def protect(response: HttpResponse) -> HttpResponse:
    response["Content-Security-Policy"] = POLICY
    response.headers.setdefault("Cache-Control", "no-store")  # a shared computer keeps no side's secrets
    return response
