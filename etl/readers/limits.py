"""Sizes past which input is refused. Each is far above anything in real use, and is listed in docs/inputs.md."""

RECORD_CHARACTERS = 50_000_000  # papers with thousands of authors run to several megabytes of XML
ABSTRACT_CHARACTERS = 100_000
TITLE_CHARACTERS = 10_000
ROW_LINES = 1_000  # line breaks within the quoted cells of one CSV row
XML_DEPTH = 256  # libxml2's own limit
WHOLE_FILE_BYTES = 250_000_000  # tables and plain text, which are read into memory
COMPRESSION_RATIO = 500  # PubMed's files unpack to about 10 times their size
COMPRESSION_GRACE_BYTES = 20_000_000  # the ratio is not checked before this much has been unpacked
LARGEST_PMID = 999_999_999
