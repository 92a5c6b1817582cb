"""A collection of any size: real pictures, and links to them whose vectors have noise added."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import picsift
from picsift.engine.arrays import locate, quantise, unit
from picsift.engine.features import RECIPES
from picsift.engine.indexing import scan
from picsift.store.records import FileRecord, PictureRecord

NOISE = 0.6  # of each component's spread over the real pictures
PER_FOLDER, PER_LEAN_FOLDER = 5000, 100_000


def rare_classes(names: Iterable[str]) -> list[str]:
    """Every fifth. They get no copies, and so are needles in the haystack."""
    return sorted(set(names))[::5]


def mixed(looks: NDArray[np.uint8], count: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """Miniatures of about the real ones' contrast, of which hardly two are near duplicates."""
    one, other = looks[rng.integers(len(looks), size=(2, count))].astype(np.float32)
    return np.asarray(0.7 * (one + other - 0.6 * looks.mean(axis=0))).clip(0, 255).astype(np.uint8)


def grow(real: picsift.Collection, folder: Path, count: int, *, lean: bool = False) -> None:
    """Fill `folder` in the real collection's library, going on from what it has.

    The files are `CLASS-n.jpg`: first the real pictures, then noisy copies of all but the rare
    classes. If `lean`, only two features are stored, and only the real pictures get a file.
    """
    catalog, hits = real.library.catalog, list(real.browse())
    keys = np.array([hit.picture for hit in hits])
    rare = rare_classes(hit.path.parent.name for hit in hits)
    common = np.flatnonzero([hit.path.parent.name not in rare for hit in hits])
    vectors = {}
    for recipe in [RECIPES["visual"], RECIPES["colour"]] if lean else catalog.coverage(real.folder):
        found, codes = catalog.vectors(recipe, keys)
        vectors[recipe] = codes[locate(found, keys)]
    looks = np.vstack([some.miniatures for some in real.library.facts.looks(np.sort(keys))])
    statuses = [hit.path.stat() for hit in hits]
    step = PER_LEAN_FOLDER if lean else PER_FOLDER
    for first in range(catalog.counts(folder)[0], count, step):
        numbers, rng = np.arange(first, min(first + step, count)), np.random.default_rng(first)
        rows = np.where(numbers < len(hits), numbers, common[numbers % len(common)])
        place = folder / f"{first // step:04}"
        own = np.where(
            numbers < len(hits), keys[rows], rng.integers(-(2**63), 2**63 - 1, len(rows))
        )
        noisy = {recipe: codes[rows] for recipe, codes in vectors.items()}
        for recipe in noisy.keys() - {RECIPES["regions"]}:
            plain = unit(noisy[recipe])
            noise = rng.standard_normal(plain.shape, np.float32) * unit(vectors[recipe]).std(axis=0)
            noisy[recipe] = quantise(plain + NOISE * noise)
        new_looks = mixed(looks[:, : 0 if lean else None], len(rows), rng)
        place.mkdir(parents=True, exist_ok=True)
        files, pictures = [], []
        for n, (row, picture) in enumerate(zip(rows.tolist(), own.tolist(), strict=True)):
            path = place / f"{hits[row].path.parent.name}-{first + n}.jpg"
            if not lean or first + n < len(hits):
                path.unlink(missing_ok=True)
                path.symlink_to(hits[row].path)
            raw = os.fsencode(path)
            files.append(FileRecord(raw, scan.stamp(raw, statuses[row]), picture))
            codes_of = {recipe: codes[n] for recipe, codes in noisy.items()}
            pictures.append(
                PictureRecord(picture, 192, 128, None, new_looks[n].tobytes(), codes_of)
            )
        catalog.add(files, pictures)
