"""Files that show the same picture: byte for byte, or resized or saved again."""

import io
import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.fft import dctn
from scipy.spatial import KDTree

from picsift.engine.arrays import Floats, Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.imaging.look import SIDE
from picsift.engine.parallel import THREADS
from picsift.engine.progress import Listener, Stage
from picsift.engine.ranking import Hit
from picsift.engine.viewing import thumbnail

ROWS_AT_ONCE = 8192
WAVES = 4  # along each axis, in a picture's signature
RADIUS = 3.0  # between the signatures of candidates, in grey levels
MISSES = 6  # a picture's candidates are tried nearest first, until so many in a row have failed
COMPARED_SIDE = 96
LEAST_CORRELATION, LARGEST_DIFFERENCE = 0.98, 40


@dataclass(frozen=True)
class Duplicates:
    exact: list[list[Path]]
    """Groups of files with the same bytes."""
    near: list[list[Path]]
    """Groups that look the same, the one with the most pixels first. One path a picture."""


def find_duplicates(contents: Contents, listener: Listener) -> Duplicates:
    copies = contents.paths(contents.library.facts.copied(contents.folder))
    exact = (group for group in map(_without_aliases, copies.values()) if len(group) > 1)
    return Duplicates(sorted(exact), sorted(_near_groups(contents, listener)))


def _without_aliases(paths: list[Path]) -> list[Path]:
    """A link is no copy: whoever kept it and deleted its target would have nothing left."""
    files = {Path(os.path.realpath(path)): path for path in reversed(paths)}
    listed = set(paths)
    return sorted(real if real in listed else path for real, path in files.items())


def _near_groups(contents: Contents, listener: Listener) -> Iterator[list[Path]]:
    """Each member is compared with its group's largest, so a slow drift cannot chain into one."""
    pictures, sizes, signatures = _signatures(contents, listener)
    tree, is_open = KDTree(signatures), np.zeros(len(pictures), bool)
    stage = Stage(listener, "Pairing", len(pictures), "pictures")
    for start in range(0, len(pictures), ROWS_AT_ONCE):
        stage.report(start)
        rows = tree.indices[start : start + ROWS_AT_ONCE]  # neighbours share the CPU's cache
        gaps, _ = tree.query(signatures[rows], [2], distance_upper_bound=RADIUS, workers=THREADS)
        is_open[rows] = np.isfinite(gaps.ravel())
    paths = contents.paths(pictures[is_open].tolist())
    is_open &= np.isin(pictures, list(paths))

    def hit(row: int) -> Hit:
        return Hit(paths[pictures[row]][0], 0, picture=int(pictures[row]))

    @lru_cache(maxsize=1024)
    def grey(row: int) -> Image.Image | None:
        with suppress(OSError):
            jpeg = io.BytesIO(thumbnail(contents.library.thumbnails, hit(row)))
            return Image.open(jpeg, formats=["JPEG"]).convert("L")
        return None

    leaders = np.flatnonzero(is_open)
    stage = Stage(listener, "Comparing", len(leaders), "pictures")
    for done, leader in enumerate(
        leaders[np.lexsort((pictures[leaders], -sizes[leaders].prod(1)))]
    ):
        stage.report(done)
        if not is_open[leader]:
            continue
        is_open[leader] = False
        members, misses = [], 0
        for row in _nearest_first(tree, signatures[leader]):
            if not (is_open[row] and _same_shape(sizes[leader], sizes[row])):
                continue
            if _look_alike(grey(leader), grey(row)):
                members.append(row)
                misses = 0
            elif (misses := misses + 1) == MISSES:
                break
        if members:
            is_open[members] = False
            group = sorted(
                (-sizes[row].prod(), _without_aliases(paths[pictures[row]])[0])
                for row in (leader, *members)
            )
            yield [path for _, path in group]


def _nearest_first(tree: KDTree, signature: Floats) -> Iterator[int]:
    """A few at a time: a camera trap's frames may all lie within the radius."""
    given: set[int] = set()
    for count in (8 * 4**step for step in itertools.count()):
        distances, rows = tree.query(signature, count, distance_upper_bound=RADIUS)
        new = [row for row in rows[np.isfinite(distances)].tolist() if row not in given]
        yield from new
        given.update(new)
        if np.isinf(distances[-1]):
            return


def _signatures(contents: Contents, listener: Listener) -> tuple[Integers, Integers, Floats]:
    pictures, basis = contents.library.catalog.pictures(contents.folder), _signature_basis()
    sizes = np.empty((len(pictures), 2), np.int32)
    signatures = np.empty((len(pictures), basis.shape[1]), np.float32)
    is_read, done = np.zeros(len(pictures), bool), 0
    stage = Stage(listener, "Reading", len(pictures), "pictures")
    for some in contents.library.facts.looks(pictures):
        rows = locate(pictures, some.pictures)
        sizes[rows], is_read[rows] = some.sizes, True
        signatures[rows] = some.miniatures.astype(np.float32) @ basis
        stage.report(done := done + len(rows))
    return pictures[is_read], sizes[is_read].astype(np.int64), signatures[is_read]


def _signature_basis() -> Floats:
    """A miniature's longest waves of brightness, and its mean colour: what saving again keeps."""
    pixels = np.eye(SIDE * SIDE * 3, dtype=np.float32).reshape(-1, SIDE, SIDE, 3)
    waves = dctn(pixels.mean(axis=3), axes=(1, 2), norm="ortho")[:, :WAVES, :WAVES] / SIDE
    colours = pixels.mean(axis=(1, 2)) - waves[:, 0, :1]
    return np.hstack([waves.reshape(len(waves), -1), colours / 2])


def _same_shape(size: Integers, other: Integers) -> bool:
    """Rounding may move each edge of the smaller picture by a pixel."""
    slack = 0.01 + (1 / other).sum()
    stretch = np.abs(np.log(other[0] / other[1] * size[1] / size[0]))
    return bool(stretch <= slack)


def _look_alike(first: Image.Image | None, second: Image.Image | None) -> bool:
    """On the whole, and in every spot: a small animal in a still scene makes another picture."""
    if not first or not second:
        return False
    size = [
        min(max(min(edges) // 2, 1), COMPARED_SIDE)
        for edges in zip(first.size, second.size, strict=True)
    ]
    ours, theirs = (
        np.asarray(image.resize(size, Image.Resampling.BILINEAR), np.float32)
        for image in (first, second)
    )
    spread = ours.var() + theirs.var() + 1
    correlation = 1 - (ours - theirs).var() / spread
    return bool(
        correlation >= LEAST_CORRELATION and np.abs(ours - theirs).max() <= LARGEST_DIFFERENCE
    )
