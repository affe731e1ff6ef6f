"""Read the vocabulary's data files."""

import gzip
import tomllib
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / name).read_text(encoding="utf-8"))


def read_lines(name: str) -> list[str]:
    """The lines of a compressed file that `training.vocabulary.train` builds."""
    return gzip.decompress((_FOLDER.parent / "models" / name).read_bytes()).decode().split("\n")


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
