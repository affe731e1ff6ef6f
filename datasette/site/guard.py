"""Let only the site's own pages, in a browser on this computer, reach `acres serve`."""

import re
import secrets
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from datasette import Forbidden, Response
from datasette.utils.asgi import Request

App = Callable[[Any, Any, Any], Awaitable[None]]

LARGEST_FORM_BYTES = 1_000_000

_LOOPBACK_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?", re.IGNORECASE)
_LOOPBACK_ADDRESSES = ("127.0.0.1", "::1")
_HEADERS = [
    (b"x-frame-options", b"DENY"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


def guarded(app: App) -> App:
    """Another site can point a name of its own at 127.0.0.1, so the Host header is checked even for reading."""

    async def checked(scope: Any, receive: Any, send: Any) -> None:
        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", []), *_HEADERS]}
            await send(message)

        if scope["type"] == "http" and (refusal := _refusal(Request(scope, receive))):
            await refusal.asgi_send(send)
        else:
            await app(scope, receive, send_with_headers)

    return checked


def check_token(request: Request, form: Mapping[str, str]) -> None:
    """Datasette's own check passes any request that has no cookies."""
    if not secrets.compare_digest(form.get("csrftoken", "").encode(), request.scope["csrftoken"]().encode()):
        raise Forbidden("This form did not come from this site, or the site has been restarted. Reload the page.")


def _refusal(request: Request) -> Response | None:
    host = request.headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return Response.text("This site answers only at 127.0.0.1 or localhost.", status=403)
    if request.method in ("GET", "HEAD"):
        return None
    from_here = (request.scope.get("client") or [""])[0] in _LOOPBACK_ADDRESSES
    same_origin = request.headers.get("origin", f"http://{host}") == f"http://{host}"
    if not (from_here and same_origin and request.headers.get("sec-fetch-site", "same-origin") == "same-origin"):
        return Response.text("Changes are accepted only from this site's own pages.", status=403)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > LARGEST_FORM_BYTES:
        return Response.text(f"A form must state its length, of at most {LARGEST_FORM_BYTES:,} bytes.", status=413)
    return None
