"""The jobs behind a clinical question: retrieval, saving, refreshing and export."""
