"""What a browser sends, without a browser: pages, forms and cookies, to a port on this computer."""

import http.client
import json
import time
from collections.abc import Iterable
from contextlib import closing
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tests.web.form_values import form_values

NO_ANSWER = 0  # in place of a status


class Browser:
    def __init__(self, port: int, base: str, session: str = "") -> None:
        self.port, self._base = port, base
        self._cookies = SimpleCookie({"sessionid": session})
        self.status, self.location, self.body = NO_ANSWER, "", b""
        self.requests: list[tuple[int, float]] = []  # the status of each, and its seconds

    def get(self, path: str, **headers: str) -> int:
        return self._ask("GET", path, None, headers)

    def post(self, path: str, values: dict[str, str], **headers: str) -> int:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self._ask("POST", path, urlencode(values, doseq=True), headers)

    def call_api(self, path: str, token: str, body: object = None) -> Any:
        """Its answer, or None if it fails."""
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        status = self._ask("POST" if body else "GET", f"/api/{path}", json.dumps(body) if body else None, headers)
        return json.loads(self.body) if status == 200 else None

    def upload(self, path: str, values: dict[str, str], name: str, content: bytes, field: str = "file") -> int:
        part = '--limit\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n'
        head = "".join(f"{part.format(key, '')}{value}\r\n" for key, value in values.items())
        body = [(head + part.format(field, f'; filename="{name}"')).encode(), content, b"\r\n--limit--\r\n"]
        headers = {"Content-Type": "multipart/form-data; boundary=limit", "Content-Length": str(sum(map(len, body)))}
        return self._ask("POST", path, body, headers)

    def read(self, path: str, **headers: str) -> str:
        """The words of the page that it leads to."""
        self.get(path, **headers)
        return self._follow()

    def send(self, path: str, form: str = "main form[method=post]", **changes: str) -> str:
        """Open a page, and send its form with some changes. A `file` is sent as an upload."""
        self.read(path)
        return self.submit(self.page().css_first(form), **changes)

    def submit(self, form: LexborNode | None, **changes: str) -> str:
        """The words of the page that follows, or nothing if there is no such form."""
        if form is None:
            return ""
        action, values = form.attributes.get("action") or self.path, form_values(form) | changes
        if "file" in values:
            content = values.pop("file").encode()
            self.upload(action, values, "sent.ema", content)
        else:
            self.post(action, values)
        return self._follow()

    def _follow(self) -> str:
        while self.status == 302:
            self.get(self.location)
        return " ".join(self.page().text(separator=" ").split()) if self.status == 200 else ""

    def link(self, words: str) -> str | None:
        """The address of the page's first link that has these words."""
        return next((each.attributes["href"] for each in self.page().css("a[href]") if words in each.text()), None)

    def page(self) -> LexborHTMLParser:
        return LexborHTMLParser(self.body)

    def hidden_fields(self, form: str = "form[method=post]") -> dict[str, str]:
        fields = self.page().css(f"{form} input[type=hidden]")
        return {field.attributes["name"]: field.attributes.get("value") or "" for field in fields}

    def _ask(self, method: str, path: str, body: str | Iterable[bytes] | None, headers: dict[str, str]) -> int:
        cookies = "; ".join(f"{name}={each.coded_value}" for name, each in self._cookies.items() if each.value)
        headers = {"Cookie": cookies, "Accept-Encoding": "gzip", **headers}
        began, self.path = time.perf_counter(), urljoin(self._base, path)
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
                connection.request(method, self.path, body, headers)
                reply = connection.getresponse()
                self.status, self.location, self.body = reply.status, reply.headers["Location"], reply.read()
        except (OSError, http.client.HTTPException):
            self.status, self.location, self.body = NO_ANSWER, "", b""
        else:
            for cookie in reply.headers.get_all("Set-Cookie", []):
                self._cookies.load(cookie)
        self.requests.append((self.status, time.perf_counter() - began))
        return self.status
