"""Send requests to the E-utilities within NCBI's rate limit, and repeat those that fail.

Bio.Entrez is not used: its address is fixed, it has no timeout, and it repeats a throttled request without waiting.
"""

import html
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Self, TypeVar

import httpx

from acres_db import __version__
from acres_db.errors import AcresError

NCBI_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"
URL_VARIABLE = "ACRES_EUTILS_URL"
RETRY_WAITS = (1, 2, 4, 8, 16)  # seconds

# NCBI allows 3 requests a second, or 10 with a key, and counts them as they arrive.
_SPACING, _SPACING_WITH_KEY = 0.37, 0.11
_LONGEST_WAIT = 120
_TIMEOUT = httpx.Timeout(90, connect=15)
_LARGEST_REPLY = 250_000_000
_ERROR = re.compile(rb'<ERROR>([^<]*)|\A\s*\{\s*"error"\s*:\s*"([^"]*)')

T = TypeVar("T")


class BadReply(Exception):
    """A reply that is not what was asked for. It may be right next time."""

    def __init__(self, problem: str, wait: float = 0) -> None:
        super().__init__(problem)
        self.wait = wait


@dataclass(frozen=True)
class Settings:
    url: str
    email: str = ""
    api_key: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls, email: str | None = None) -> Self:
        url = os.environ.get(URL_VARIABLE, "").strip() or NCBI_URL
        if url == "off":
            raise AcresError(f"PubMed cannot be reached, since {URL_VARIABLE} is set to off.")
        if not re.match(r"https?://[^/\s]+\S*$", url):
            raise AcresError(f"{URL_VARIABLE} must be an http or https address, or off.")
        email = (email or os.environ.get("NCBI_EMAIL", "")).strip()
        if email and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
            raise AcresError("The address given by --email or NCBI_EMAIL is not an e-mail address.")
        return cls(url, email, os.environ.get("NCBI_API_KEY", "").strip())


class Client:
    def __init__(self, settings: Settings, note: Callable[[str], object]) -> None:
        self._settings, self._note = settings, note
        self._next_turn = 0.0
        try:
            self._http = httpx.Client(
                base_url=settings.url, timeout=_TIMEOUT, headers={"User-Agent": f"acres-db/{__version__}"}
            )
        except httpx.InvalidURL as error:
            raise AcresError(f"{URL_VARIABLE} is not a valid address: {error}.") from None

    def close(self) -> None:
        self._http.close()

    def request(self, utility: str, parameters: Mapping[str, object], parse: Callable[[bytes], T]) -> T:
        """What `parse` makes of the reply. It raises BadReply to have the request sent again."""
        waits = iter(RETRY_WAITS)
        while True:
            try:
                return parse(self._post(utility, parameters))
            except BadReply as error:
                problem, wait = self.printable(str(error)), next(waits, None)
                if wait is None:
                    raise AcresError(f"PubMed failed {len(RETRY_WAITS) + 1} times: {problem}.") from None
                pause = min(max(wait, error.wait), _LONGEST_WAIT)
            self._note(f"PubMed: {problem}. Trying again in {pause:g} s.")
            self.pause(pause)

    def pause(self, seconds: float) -> None:
        self._next_turn = max(self._next_turn, monotonic() + seconds)

    def printable(self, text: str, longest: int = 300) -> str:
        """Words from a reply, fit for a message. NCBI's errors can quote the API key."""
        if self._settings.api_key:
            text = text.replace(self._settings.api_key, "[key]")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:longest].rstrip(".")

    def _post(self, utility: str, parameters: Mapping[str, object]) -> bytes:
        """Always a POST: it takes any number of PMIDs, and keeps the key out of addresses, which get logged."""
        settings = self._settings
        identity = {"tool": "acres-db", "email": settings.email, "api_key": settings.api_key}
        form = {"db": "pubmed", **parameters, **{name: value for name, value in identity.items() if value}}
        sleep(max(0.0, self._next_turn - monotonic()))
        self.pause(_SPACING_WITH_KEY if settings.api_key else _SPACING)
        try:
            with self._http.stream("POST", f"{utility}.fcgi", data=form) as response:
                body = _body(response)
        except httpx.TimeoutException:
            raise BadReply(f"{self._http.base_url.host} did not answer in time") from None
        except httpx.RequestError as error:
            raise BadReply(f"the connection to {self._http.base_url.host} failed ({error})") from None
        self._check(response, body)
        return body

    def _check(self, response: httpx.Response, body: bytes) -> None:
        found = _ERROR.search(body)
        error = html.unescape((found[1] or found[2] or b"unexplained").decode(errors="replace")) if found else ""
        retry_after = response.headers.get("Retry-After", "")
        wait = int(retry_after) if re.fullmatch("[0-9]{1,9}", retry_after) else 0
        status = f"HTTP {response.status_code}{f', {error}' if error else ''}"
        if response.status_code == 429 or "rate limit" in error:
            hint = "" if self._settings.api_key else "; setting NCBI_API_KEY raises the limit"
            raise BadReply(f"it is limiting the rate of requests{hint}", wait)
        if response.status_code in (400, 401, 403) and "api key" in error.casefold():
            raise AcresError("PubMed does not accept the key in NCBI_API_KEY. Correct it, or unset it.")
        if response.status_code in (400, 408) or response.status_code >= 500:  # NCBI sends 400 when overloaded too
            raise BadReply(f"it answered {status}", wait)
        if response.status_code != 200:
            raise AcresError(f"{self._http.base_url.host} refused the request ({self.printable(status)}).")
        if error:
            raise BadReply(f"it reported an error ({error})")
        if re.search(rb"<(?:!doctype )?html", body[:500], re.IGNORECASE):
            raise BadReply("it sent a web page in place of data, as it does in an outage or behind a proxy's sign-in")


def _body(response: httpx.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _LARGEST_REPLY:
            raise AcresError(f"PubMed's reply is larger than the limit of {_LARGEST_REPLY:,} bytes.")
    return bytes(body)
