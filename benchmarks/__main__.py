"""python -m benchmarks [PART...]: print the tables of docs/performance.md."""

import os
import platform
import re
import tempfile
import time
import traceback
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import click
import psutil

from benchmarks import loading, odd_abstracts, using
from benchmarks.workspace import Workspace
from training.data import CHECKOUT, DATA

SIZES = ("demo", "bulk", "large")
PAGE = CHECKOUT / "docs" / "performance.md"


def machine(workspace: Workspace) -> str:
    """What the figures were measured on."""
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpu_info.read_text()) if cpu_info.exists() else None
    return (
        f"{os.cpu_count()} cores ({model[1] if model else platform.machine()}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, Python {platform.python_version()}, "
        f"DuckDB {version('duckdb')}, Datasette {version('datasette')}."
    )


PARTS: dict[str, Callable[[Workspace], str]] = {
    part.__name__: part
    for part in (
        machine,
        loading.ingest,
        loading.reading,
        odd_abstracts.odd,
        loading.projection,
        loading.bulk,
        loading.scale,
        using.commands,
        using.api,
        using.pages,
    )
}


@click.command(epilog="\b\n" + "\n".join(f"{name:12}{part.__doc__}" for name, part in PARTS.items()))
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--size", "sizes", multiple=True, type=click.Choice(SIZES), help="Databases for commands, api and pages.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep and reuse the databases here.")
@click.option("--write", is_flag=True, help="Put each table in its place in docs/performance.md.")
def main(parts: tuple[str, ...], sizes: tuple[str, ...], keep: Path | None, write: bool) -> None:
    """Time acres-db beside its references. With no PARTS, run them all."""
    if not DATA.is_dir():
        raise click.ClickException(f"The benchmarks need the data in {DATA}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command would be timed compiling its libraries
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        workspace = Workspace(folder.resolve(), sizes or SIZES)
        failed = [name for name in parts or PARTS if not _run_part(name, workspace, write)]
    if failed:
        raise click.ClickException(f"These parts failed: {' '.join(failed)}")


def _run_part(name: str, workspace: Workspace, write: bool) -> bool:
    """A part that fails does not stop the others."""
    start = time.monotonic()
    try:
        table = PARTS[name](workspace)
        click.echo(f"## {name}\n\n{table}\n")
        if write:
            _write(name, table)
    except Exception:
        traceback.print_exc()
        return False
    click.echo(f"{name} took {time.monotonic() - start:.0f} s.", err=True)
    return True


def _write(name: str, table: str) -> None:
    before, start, rest = PAGE.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
    PAGE.write_text(f"{before}{start}{table}\n{rest[rest.index('<!-- end -->') :]}", encoding="utf-8")


if __name__ == "__main__":
    main()
