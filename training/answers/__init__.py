"""Score retrieval, answers and SORT grades."""
