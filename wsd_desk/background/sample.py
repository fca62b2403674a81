"""What is learned from a capped, seeded sample of the citations: word vectors, and the search by likeness."""

from pathlib import Path

import numpy as np

from wsd_desk.background.arrays import load, offsets, rows, save, tally
from wsd_desk.background.info import BuildSettings
from wsd_desk.progress import Progress

MAX_SEARCHED = 100_000  # citations
MAX_VECTORS = 300_000
MIN_COUNT = 3
_BATCH = 1000  # citations between two reports of progress
_FIRST_RATE, _LAST_RATE = 0.05, 0.0001


def write_nearest(folder: Path, seed: int, progress: Progress) -> None:
    """Store the sampled citations' unit TF-IDF vectors, word by word."""
    idf = load(folder, "idf")
    sample, texts = _draw(folder, MAX_SEARCHED, seed, progress)
    words, members, weights = [], [], []
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        member, word, count = tally(np.concatenate(batch), np.array(list(map(len, batch))))
        weight = (1 + np.log(count)) * idf[word]
        weights.append((weight / np.sqrt(np.bincount(member, weight**2))[member]).astype(np.float32))
        members.append((start + member).astype(np.int32))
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

    _, texts = _draw(folder, settings.sample, settings.seed, progress)
    counts = np.zeros(len(load(folder, "idf")), np.int64)
    for start in range(0, len(texts), _BATCH):
        counts += np.bincount(np.concatenate(texts[start : start + _BATCH]), minlength=len(counts))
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
            for step, batch in enumerate(
                np.array_split(random.permutation(len(texts)), batches), epoch * batches
            ):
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


def _draw(folder: Path, most: int, seed: int, progress: Progress) -> tuple[np.ndarray, list[np.ndarray]]:
    """Some citations, in order, and the ids of the content words of each."""
    starts, content = load(folder, "word_starts"), load(folder, "content")
    citations = len(starts) - 1
    sample = np.sort(np.random.default_rng(seed).choice(citations, min(most, citations), replace=False))
    texts = []
    for start in range(0, len(sample), _BATCH):
        progress("Sampling citations", start, len(sample))
        places, lengths = rows(starts, sample[start : start + _BATCH])
        tokens = load(folder, "words")[places]  # mapped anew, so that the pages read are let go
        wanted = (tokens >= 0) & content[tokens]
        texts += np.split(tokens[wanted], offsets(wanted)[offsets(lengths)[1:-1]])
    return sample, texts
