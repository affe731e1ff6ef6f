"""Ways to reach a site: in this process, or through a real server."""

import asyncio
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
from builders import result, store, trial
from lxml import html

from acres_db.etl.corrections.results import reviewable_results, ticket
from acres_db.etl.corrections.saving import Decision, save_decisions
from acres_db.etl.database import open_database
from acres_db.site.live import LiveSnapshot
from acres_db.site.server import local_site

QUESTION = "Do beta-blockers reduce mortality in heart failure?"
SCRIPT = "<script>window.broken = true</script>"


def sample_trials():
    """Three poolable trials, and one for each reason to be left out of a ranking."""
    return [
        trial(
            1,
            result("death", (156, 1327, 11.8), (228, 1320, 17.3)),
            result("dizziness", (130, 1327), (66, 1320)),
            follow_up=("1.3 years", 475),
            sizes=(1327, 1320),
            registry_ids=("NCT00000001",),
            authors=("Ångström A", "Bell B"),
            year=1999,
        ),
        trial(2, result("death", (100, 1000), (150, 1000)), treatment="carvedilol", year=2001, sizes=(1000, 1000)),
        trial(3, result("death", (40, 400), (70, 400)), treatment="metoprolol", year=2005, sizes=(400, 400)),
        trial(4, result("MI", (10, 200), (30, 200)), treatment="aspirin", condition="angina"),
        trial(5, result("Myocardial Infarctions", (12, 300), (33, 300)), treatment="simvastatin", condition="angina"),
        trial(6, result("stroke", (1, 50), (30, 50), confidence=0.4), treatment="warfarin", condition="angina"),
        trial(7, result("stroke", (10, 52), (11, 51)), treatment="heparin", condition="angina"),
        trial(8, result("stroke", (5, 90), (40, 90), subgroup="women"), treatment="apixaban", condition="angina"),
        trial(
            9,
            result("stroke", (2, 80), (40, 80)),
            treatment="ginkgo",
            condition="dementia",
            publication_types=("Randomized Controlled Trial", "Retracted Publication"),
        ),
        trial(
            10,
            result(f"rash {SCRIPT}", (5, 100), (25, 100), orientation="disease"),
            treatment=f"=1+1 {SCRIPT}",
            condition=f"eczema {SCRIPT}",
            title=f'Cream "{SCRIPT}" for eczema',
        ),
    ]


def load(db, *analyses):
    with open_database(db, write=True) as connection:
        store(connection, *analyses)


def decide(connection, action, article_id, which=0, reviewer="Ann", sentence="", **values):
    seen = "" if action == "add" else ticket(reviewable_results(connection, f"article_id = {article_id}")[which])
    typed = {name: str(value) for name, value in values.items()}
    return save_decisions(connection, [Decision(action, article_id, seen, typed, sentence)], reviewer)


class Visitor:
    """Requests to `acres serve`'s application, with cookies, and with no socket."""

    def __init__(self, db):
        self.snapshot = LiveSnapshot(db)
        self.snapshot.prepare()
        self._runner = asyncio.Runner()
        transport = httpx.ASGITransport(local_site(self.snapshot))
        self.client = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8001", follow_redirects=True)

    def get(self, path, **options):
        return self._runner.run(self.client.get(path, **options))

    def post(self, path, data, **options):
        return self._runner.run(self.client.post(path, data=data, **options))

    def page(self, path):
        reply = self.get(path)
        assert reply.status_code == 200, reply.text
        return html.fromstring(reply.text)

    def form(self, path, number=0):
        """The address and values of a form that writes."""
        form = [form for form in self.page(path).forms if form.method == "POST"][number]
        return form.action, dict(form.form_values())

    def correction_form(self, article_id):
        return self.form(self.page(f"/trial/{article_id}").xpath("//a[.='Correct']/@href")[0])

    def close(self):
        self._runner.close()


def texts(page, class_name):
    return [" ".join(element.text_content().split()) for element in page.find_class(class_name)]


@contextmanager
def running(*arguments, **options):
    """Run Python with arguments that start a server on a free port of 127.0.0.1, and give its address."""
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **options
    ) as server:
        try:
            output = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", output)):
                line = server.stderr.readline()
                assert line, output
                output += line
            yield address[0]
        finally:
            server.terminate()
            server.communicate(timeout=30)
