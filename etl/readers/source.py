"""A file or standard input, opened as bytes or text with any gzip taken off."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from acres_db.etl.readers import limits
from acres_db.etl.readers.records import BadFile

Progress = Callable[[int], object]

_BUFFER_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    path: Path | None
    format: str = ""
    size: int = 0  # bytes before unpacking
    named: bool = True  # given by the user, rather than found in a folder
    content: bytes = field(default=b"", repr=False)  # in place of a path


class _Unpacked(io.RawIOBase):
    """Reads a file, gzipped or not, reporting progress and refusing a decompression bomb."""

    def __init__(self, file: IO[bytes], progress: Progress | None) -> None:
        gzipped = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        self._file, self._progress = file, progress
        self._stream = gzip.GzipFile(fileobj=file) if gzipped else file
        self._packed = self._unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))  # type: ignore[union-attr]
        buffer[: len(data)] = data
        position = self._file.tell()
        if self._progress and position > self._packed:
            self._progress(position - self._packed)
        self._packed = position
        self._unpacked += len(data)
        check_compression(self._packed, self._unpacked)
        return len(data)


def check_compression(packed: int, unpacked: int) -> None:
    if unpacked > max(limits.COMPRESSION_GRACE_BYTES, packed * limits.COMPRESSION_RATIO):
        raise BadFile(f"it unpacks to more than {limits.COMPRESSION_RATIO} times its size, which is the limit")


@contextmanager
def open_bytes(source: Source, progress: Progress | None = None) -> Iterator[io.BufferedReader]:
    try:
        with source.path.open("rb") if source.path else io.BytesIO(source.content) as file:
            yield io.BufferedReader(_Unpacked(file, progress), _BUFFER_BYTES)
    except EOFError:
        raise BadFile("the gzip data is truncated; download or copy the file again") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadFile(f"the gzip data is damaged ({error}); download or copy the file again") from None
    except OSError as error:
        raise BadFile(f"it cannot be read ({error.strerror or error})") from None


def as_text(stream: io.BufferedReader, encoding: str | None = None) -> io.TextIOWrapper:
    """UTF-8, or what a byte-order mark says. Other bytes become surrogates, which get their record rejected."""
    return io.TextIOWrapper(stream, encoding or json.detect_encoding(stream.peek(4)), errors="surrogateescape")


def whole_bytes(stream: IO[bytes]) -> bytes:
    content = stream.read(limits.WHOLE_FILE_BYTES + 1)
    check_whole_size(len(content))
    return content


def check_whole_size(size: int) -> None:
    if size > limits.WHOLE_FILE_BYTES:
        raise BadFile(f"it is larger than the limit of {limits.WHOLE_FILE_BYTES:,} bytes for its format; split it")


def whole_text(stream: IO[bytes]) -> str:
    """For what people save from a spreadsheet or an editor, which on Windows is often not UTF-8."""
    from charset_normalizer import from_bytes

    matches = from_bytes(whole_bytes(stream), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise BadFile("its text encoding is not known; save it as UTF-8")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def lines_of(stream: io.BufferedReader) -> Iterator[str]:
    text = as_text(stream)
    while line := text.readline(limits.RECORD_CHARACTERS):
        if len(line) == limits.RECORD_CHARACTERS:
            raise BadFile(f"a line is longer than the limit of {limits.RECORD_CHARACTERS:,} characters")
        yield line.lstrip("\ufeff")  # files joined end to end keep their byte-order marks
