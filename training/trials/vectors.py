"""Learn word vectors (skip-gram) from the bulk abstracts. No labels are used."""

import numpy as np
from gensim.models import Word2Vec

from acres_db.article import Article
from acres_db.etl.readers import read
from acres_db.text.document import Document
from acres_db.text.tokens import Tokens
from acres_db.trials.token_features import vocabulary_word
from training.data import DATA, MODELS, SEED

DIMENSIONS = 96


def train_vectors() -> None:
    articles = (record for record in read(DATA / "bulk" / "abstracts.xml.gz") if isinstance(record, Article))
    texts = [list(map(vocabulary_word, Tokens(Document(article)).words)) for article in articles]
    # One worker, since threads would make the result differ from run to run.
    model = Word2Vec(
        texts, vector_size=DIMENSIONS, sg=1, window=4, min_count=5, sample=1e-4, epochs=7, workers=1, seed=SEED
    )
    vectors = model.wv.vectors - model.wv.vectors.mean(0)
    vectors *= DIMENSIONS**0.5 / np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = np.vstack([np.zeros(DIMENSIONS), vectors * 32]).round().clip(-127, 127).astype(np.int8)
    words = np.frombuffer("\n".join(["", *model.wv.index_to_key]).encode(), np.uint8)
    np.savez_compressed(MODELS / "word_vectors.npz", words=words, vectors=rows)
