"""A stand-in for the E-utilities on loopback, with PubMed's cap, and with faults on request."""

import re
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from input_samples import xml_record, xml_set

CAP = 9999
LONG_AGO = date(2001, 1, 1)


@dataclass
class Entry:
    xml: str
    terms: tuple = ("zorvastatin",)
    edat: date = LONG_AGO
    mdat: date = LONG_AGO


@dataclass
class Reply:
    body: str | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


class ReplayServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/eutils/"
        self.entries = {}
        self.requests = []  # (path, form)
        # For each utility, what to do with the next requests: a Reply, a function of the true body, or None.
        self.faults = defaultdict(deque)
        self.withheld = set()
        self.page_size = CAP
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, pmids, **details):
        for pmid in pmids:
            self.entries[pmid] = Entry(**{"xml": xml_record(pmid, f"Trial {pmid}"), **details})

    def downloaded(self):
        return [int(pmid) for _, form in self.requests if "id" in form for pmid in form["id"].split(",")]

    def answer(self, path, form):
        self.requests.append((path, form))
        utility = path.rpartition("/")[2].removesuffix(".fcgi")
        body = self._search(form) if utility == "esearch" else self._fetch(form)
        fault = self.faults[utility].popleft() if self.faults[utility] else None
        return fault(body) if callable(fault) else fault or Reply(body)

    def _search(self, form):
        listed = {int(pmid) for pmid in re.findall(r"(\d+)\[uid\]", form["term"])}
        hits = [pmid for pmid, entry in self.entries.items() if pmid in listed or form["term"] in entry.terms]
        if "datetype" in form:
            low, high = (datetime.strptime(form[name], "%Y/%m/%d").date() for name in ("mindate", "maxdate"))
            hits = [pmid for pmid in hits if low <= getattr(self.entries[pmid], form["datetype"]) <= high]
        start = int(form["retstart"])
        if start >= CAP:
            return "<eSearchResult><ERROR>Search Backend failed: 'retstart' cannot be larger</ERROR></eSearchResult>"
        page = sorted(hits, reverse=True)[:CAP][start : start + min(int(form["retmax"]), self.page_size)]
        return (
            f"<eSearchResult><Count>{len(hits)}</Count><IdList>{''.join(f'<Id>{pmid}</Id>' for pmid in page)}</IdList>"
            f"<QueryTranslation>{form['term']}[All Fields]</QueryTranslation></eSearchResult>"
        )

    def _fetch(self, form):
        pmids = [pmid for pmid in map(int, form["id"].split(",")) if pmid not in self.withheld]
        return xml_set(*(self.entries[pmid].xml for pmid in pmids if pmid in self.entries))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        reply = self.server.answer(self.path, form)
        if reply is None:
            return  # hang up
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
