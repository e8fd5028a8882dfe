"""Scripts and style sheets, sent compressed. WhiteNoise alone does that only for files compressed in a build step."""

import gzip
from functools import lru_cache
from typing import Any

from django.http import FileResponse, HttpRequest
from whitenoise.middleware import WhiteNoiseMiddleware  # type: ignore[import-untyped]

_compressed = lru_cache(maxsize=256)(gzip.compress)


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> FileResponse:
        response: FileResponse = WhiteNoiseMiddleware.serve(static_file, request)
        if request.method == "GET" and response.status_code == 200 and response["Content-Type"].startswith("text/"):
            response["Vary"] = "Accept-Encoding"
            if "gzip" in request.headers.get("Accept-Encoding", ""):
                content = _compressed(response.getvalue())
                response.streaming_content = [content]
                response["Content-Encoding"], response["Content-Length"] = "gzip", len(content)
        return response
