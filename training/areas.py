"""Run one step, `train` or `evaluate`, for each area of the product."""

import argparse
import importlib
import sys
import time

from training.data import DATA

# In the order in which they build on each other.
AREAS = ("vocabulary", "appraisal", "trials", "answers")


def run(step: str, description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
    chosen = parser.parse_args().areas or AREAS
    if unknown := set(chosen) - set(AREAS):
        parser.error(f"unknown area: {', '.join(sorted(unknown))}")
    if not DATA.is_dir():
        parser.error(f"there is no data folder at {DATA}; set ACRES_DATA to where it is")
    del sys.argv[1:]  # an area's own options are for running it alone
    for area in AREAS:
        if area in chosen:
            print(f"== {area}", flush=True)
            started = time.process_time()
            importlib.import_module(f"training.{area}.{step}").main()
            print(f"{area}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
