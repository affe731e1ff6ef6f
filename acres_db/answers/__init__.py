"""From a clinical question and the studies found for it to graded recommendations. Pure: no database, no files."""
