"""Made-up names to match, and what two matchings of them must share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Sparse = Any

NAMES = 200_000
TOP = 10


def trigrams_of_names() -> Sparse:
    """Rows of unit length: the TF-IDF of made-up names, two or three words of a Zipf vocabulary."""
    random = np.random.default_rng(1)
    syllables = [start + vowel for start in "bcdfghjklmnprstvwz" for vowel in "aeiou"]
    words = ["".join(random.choice(syllables, random.integers(2, 5))) for _ in range(50_000)]
    weights = 1 / np.arange(5, len(words) + 5)
    picks = random.choice(len(words), (NAMES, 3), p=weights / weights.sum())
    numbers: dict[str, int] = {}
    rows, columns = [], []
    for row, pick in enumerate(picks):
        name = " ".join(words[word] for word in pick[: 2 + row % 2])
        for start in range(len(name) - 2):
            rows.append(row)
            columns.append(numbers.setdefault(name[start : start + 3], len(numbers)))
    counts = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)))
    weighted = counts.multiply(1 + np.log(NAMES / counts.getnnz(axis=0))).tocsr()
    lengths = np.sqrt(weighted.multiply(weighted).sum(axis=1))
    return weighted.multiply(1 / lengths).tocsr()


def ranked_values(matrix: Sparse) -> NDArray[np.floating]:
    """Each row's values in order, which do not depend on how ties are broken."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return np.asarray(matrix.data)[np.lexsort((matrix.data, rows))]
