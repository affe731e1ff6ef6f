"""The numbered SQL migrations. A database's format version is the number of the last one applied."""

from pathlib import Path


def migrations() -> dict[int, Path]:
    return {int(path.name[:3]): path for path in sorted(Path(__file__).parent.glob("[0-9][0-9][0-9]_*.sql"))}
