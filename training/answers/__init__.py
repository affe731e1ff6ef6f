"""Score retrieval, answers and SORT grades. Answering is by rule, so there is no model to train here."""
