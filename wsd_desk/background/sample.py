"""Word vectors, topics and the similarity search are learned from a capped, seeded sample of the citations."""

from pathlib import Path

import numpy as np

from wsd_desk.background.info import BuildSettings
from wsd_desk.background.storage import load, save
from wsd_desk.background.store import TOPIC_SCALE
from wsd_desk.iterables import chunks
from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, rows, tally

MAX_SEARCHED = 100_000  # citations
MAX_VECTORS = 300_000
MAX_TOPIC_WORDS = 80_000
MIN_COUNT = 3  # of a word's occurrences for a vector, and of its citations for topics
_TOPICS = 256
_BATCH = 1000  # citations between two reports of progress
_FIRST_RATE, _LAST_RATE = 0.05, 0.0001


def write_nearest(folder: Path, seed: int, progress: Progress) -> None:
    """Store the sampled citations' unit TF-IDF vectors, word by word."""
    idf = load(folder, "idf")
    sample, texts = _sample_texts(folder, MAX_SEARCHED, seed, progress)
    words, members, weights = [], [], []
    for number, batch in enumerate(chunks(texts, _BATCH)):
        member, word, count = tally(np.concatenate(batch), np.array(list(map(len, batch))))
        weight = (1 + np.log(count)) * idf[word]
        weights.append((weight / np.sqrt(np.bincount(member, weight**2))[member]).astype(np.float32))
        members.append((number * _BATCH + member).astype(np.int32))
        words.append(word.astype(np.int32))
    order = np.argsort(all_words := np.concatenate(words), kind="stable")
    save(
        folder,
        nearest_sample=sample,
        nearest_starts=offsets(np.bincount(all_words, minlength=len(idf))),
        nearest_rows=np.concatenate(members)[order],
        nearest_weights=np.concatenate(weights)[order],
    )


def write_vectors(folder: Path, settings: BuildSettings, progress: Progress) -> None:
    """Train CBOW vectors. One thread does it, since only then does a seed repeat the result."""
    progress("Training word vectors", 0, 0)
    from gensim.models import Word2Vec

    _, texts = _sample_texts(folder, settings.sample, settings.seed, progress)
    counts = np.zeros(len(load(folder, "idf")), np.int64)
    for texts_batch in chunks(texts, _BATCH):
        counts += np.bincount(np.concatenate(texts_batch), minlength=len(counts))
    trained = np.flatnonzero(counts[:MAX_VECTORS] >= MIN_COUNT)
    vectors = np.zeros((trained.max(initial=0) + 1, settings.size), np.float16)
    if len(trained) > 1:
        model = Word2Vec(
            vector_size=settings.size,
            window=settings.window,
            alpha=_FIRST_RATE,
            min_count=1,
            sample=1e-4 if counts.sum() > 1_000_000 else 1e-3,  # few words would survive in a small corpus
            workers=1,
            seed=settings.seed,
        )
        model.build_vocab_from_freq(dict(zip(trained.tolist(), counts[trained].tolist(), strict=True)))
        random = np.random.default_rng(settings.seed)
        batches = -(-len(texts) // _BATCH)
        rates = np.linspace(_FIRST_RATE, _LAST_RATE, settings.epochs * batches + 1)
        for epoch in range(settings.epochs):
            shuffled = np.array_split(random.permutation(len(texts)), batches)
            for step, batch in enumerate(shuffled, epoch * batches):
                progress("Training word vectors", step, len(rates) - 1)
                model.train(
                    [texts[number].tolist() for number in batch],
                    total_examples=len(batch),
                    epochs=1,
                    start_alpha=rates[step],
                    end_alpha=rates[step + 1],
                )
        vectors[model.wv.index_to_key] = model.wv.vectors
    save(folder, vectors=vectors)


def write_topics(folder: Path, seed: int, progress: Progress) -> None:
    """Find topic vectors, by latent semantic analysis of which sampled citations each word occurs in."""
    progress("Finding topics", 0, 0)
    from scipy.sparse import csr_array
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    starts, members = load(folder, "nearest_starts")[: MAX_TOPIC_WORDS + 1], load(folder, "nearest_rows")
    idf, frequency = load(folder, "idf"), np.diff(starts)
    kept = np.flatnonzero(frequency >= MIN_COUNT)
    topics = np.zeros((kept.max(initial=0) + 1, _TOPICS if len(kept) else 1), np.float32)
    if len(kept):
        weights = np.maximum(frequency, 1) ** -0.35 * np.minimum(1, idf[: len(frequency)] / 3)
        by_word = csr_array((np.repeat(weights.astype(np.float32), frequency), members[: starts[-1]], starts))
        matrix = normalize(by_word[kept].T.tocsr())
        progress("Finding topics", 0, 0)
        found = randomized_svd(matrix, min(_TOPICS, *matrix.shape), n_iter=3, random_state=seed)[2]
        topics = topics[:, : len(found)]
        topics[kept] = found.T
    save_topics(folder, topics)


def save_topics(folder: Path, topics: np.ndarray) -> None:
    """Store a row for each of the commonest words at unit length, and their mean over a typical text."""
    unit = topics / np.maximum(np.linalg.norm(topics, axis=1, keepdims=True), 1e-12)
    weights = (load(folder, "document_counts") * load(folder, "idf"))[: len(unit)] * unit.any(axis=1)
    save(
        folder,
        topics=np.round(unit * TOPIC_SCALE).clip(-127, 127).astype(np.int8),
        topic_mean=(weights @ unit / (weights.sum() or 1)).astype(np.float32),
    )


def _sample_texts(
    folder: Path, limit: int, seed: int, progress: Progress
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return a random sample of citations, in order, and the ids of the content words of each."""
    starts, content = load(folder, "word_starts"), load(folder, "content")
    citations = len(starts) - 1
    sample = np.sort(np.random.default_rng(seed).choice(citations, min(limit, citations), replace=False))
    texts = []
    for start in range(0, len(sample), _BATCH):
        progress("Sampling citations", start, len(sample))
        places, lengths = rows(starts, sample[start : start + _BATCH])
        tokens = load(folder, "words")[places]  # mapped anew, so that the pages read are let go
        wanted = (tokens >= 0) & content[tokens]
        texts += np.split(tokens[wanted], offsets(wanted)[offsets(lengths)[1:-1]])
    return sample, texts
