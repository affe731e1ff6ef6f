"""Find the files behind the paths that a user gives, and read each with the reader for its format."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from acres_db.errors import AcresError
from acres_db.etl.readers.formats import READERS, detect_format
from acres_db.etl.readers.records import BadFile, Record, Rejected
from acres_db.etl.readers.source import Progress, Source, open_bytes, whole_bytes


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file in a folder that holds no records."""

    file: str
    reason: str

    def __str__(self) -> str:
        return f"{self.file}: {self.reason}"


def find_sources(paths: Iterable[str | Path]) -> tuple[list[Source], list[Skipped]]:
    """The files to read, in order, and those in folders that are passed over. "-" is standard input.

    Every file is looked at here, so that a mistaken name stops the run before anything is stored.
    """
    found: list[Source | Skipped] = []
    for path in paths:
        if str(path) != "-" and os.path.isdir(path):
            found += _walk(Path(path), set())
            continue
        name = "standard input" if str(path) == "-" else _printable(path)
        try:
            found.append(_identified(_named_source(name, path)))
        except BadFile as error:
            raise AcresError(f"Cannot read {name}: {error}.") from None
    return [item for item in found if isinstance(item, Source)], [item for item in found if isinstance(item, Skipped)]


def read_source(source: Source, progress: Progress | None = None) -> Iterator[Record]:
    """The records of one file, in order. `progress` is called with each further number of bytes read.

    A damaged file gives the whole records before the damage, and then an AcresError or, in a folder, a Rejected.
    """
    count = 0
    try:
        with open_bytes(source, progress) as stream:
            for record in READERS[source.format](stream, source.name):
                count += 1
                yield record
    except (BadFile, UnicodeError) as error:
        reason = str(error) if isinstance(error, BadFile) else "its UTF-16 text is damaged or truncated"
        place = f"after record {count:,}" if count else "at its start"
        if source.named:
            raise AcresError(f"Cannot read {source.name}{f' {place}' if count else ''}: {reason}.") from None
        yield Rejected(source.name, place, reason)


def read(*paths: str | Path) -> Iterator[Record]:
    """Every record in these files and folders."""
    for source in find_sources(paths)[0]:
        yield from read_source(source)


def _named_source(name: str, path: str | Path) -> Source:
    try:
        if str(path) == "-":
            content = whole_bytes(sys.stdin.buffer)
        elif os.path.isfile(path):
            return Source(name, Path(path).absolute(), size=os.path.getsize(path))
        else:  # a pipe, which can be read only once
            with open(path, "rb") as pipe:
                content = whole_bytes(pipe)
    except FileNotFoundError:
        raise BadFile("there is no such file or folder") from None
    except OSError as error:
        raise BadFile(f"it cannot be opened ({error.strerror})") from None
    return Source(name, None, size=len(content), content=content)


def _identified(source: Source) -> Source:
    return replace(source, format=detect_format(source))


def _walk(folder: Path, visited: set[Path]) -> Iterator[Source | Skipped]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir(), key=_natural_order)
    except OSError as error:
        yield Skipped(_printable(folder), f"it cannot be opened ({error.strerror})")
        return
    for path in paths:
        name = _printable(path)
        if path.name.startswith("."):
            yield Skipped(name, "it is hidden")
        elif os.path.isdir(path):
            yield from _walk(path, visited)
        elif not os.path.isfile(path):
            yield Skipped(name, "it is not an ordinary file")
        else:
            try:
                yield _identified(Source(name, path.absolute(), size=path.stat().st_size, named=False))
            except BadFile as error:
                yield Skipped(name, str(error))


def _natural_order(path: Path) -> tuple[list[str], str]:
    """By name, with numbers by their value, so that update files apply in NLM's order and file 10 follows file 9."""
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [part.zfill(20) if position % 2 else part for position, part in enumerate(parts)], path.name


def _printable(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="replace")
