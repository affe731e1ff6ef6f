"""A record of tagged lines, which is how both PubMed format and RIS are laid out."""

from acres_db.etl.readers import limits
from acres_db.etl.readers.fields import TOO_LARGE, require_utf8
from acres_db.etl.readers.markup import plain_text
from acres_db.etl.readers.records import BadRecord


class TaggedRecord:
    def __init__(self, line: int) -> None:
        self.line = line
        self.last_tag = ""
        self._fields: dict[str, list[list[str]]] = {}  # tag -> occurrences -> lines
        self._size = 0

    def __contains__(self, tag: str) -> bool:
        return tag in self._fields

    @property
    def first_tag(self) -> str:
        return next(iter(self._fields), "")

    def add(self, tag: str | None, text: str) -> None:
        """Add a field or, with no tag, another line of the last one."""
        self._size += len(text) + 1
        if self._size > limits.RECORD_CHARACTERS:
            return
        if tag:
            self.last_tag = tag
            self._fields.setdefault(tag, []).append([text])
        else:
            self._fields[self.last_tag][-1].append(text)

    def check_size(self) -> None:
        if self._size > limits.RECORD_CHARACTERS:
            raise BadRecord(TOO_LARGE)

    def raw(self, *tags: str, joiner: str = " ") -> list[str]:
        """Every value of these tags that is not blank, its lines joined."""
        values = [joiner.join(lines).strip() for tag in tags for lines in self._fields.get(tag, ())]
        require_utf8("".join(values))
        return [value for value in values if value]

    def all(self, *tags: str) -> list[str]:
        return [plain_text(value) for value in self.raw(*tags)]

    def lines(self, *tags: str) -> list[str]:
        """For lists that some programs write as one field with an item a line."""
        return [plain_text(line) for value in self.raw(*tags, joiner="\n") for line in value.split("\n")]

    def first(self, *tags: str) -> str | None:
        return next(filter(None, self.all(*tags)), None)
