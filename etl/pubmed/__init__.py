"""Download records from PubMed through NCBI's E-utilities, and keep them current."""

MAX_RECORDS = 100_000  # a search that finds more is usually a mistake, and NCBI offers bulk files for such amounts
