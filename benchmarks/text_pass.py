"""The word model's pass over a picture, beside the same model as plain float32 ONNX."""

import random
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks import common
from picsift.engine.features.graph import Precision
from picsift.engine.features.hub import fetch
from picsift.engine.features.models import WORD_MODEL
from picsift.engine.features.siglip import Describer
from picsift.engine.features.siglip_graph import picture_graph
from picsift.engine.imaging.decode import decode
from picsift.engine.progress import ignore

PICTURES = 40


@click.command("text-pass", help=__doc__)
@common.data
@common.sets("corel5k", "plankton", "caltech20", "neu", "rocks360")
@common.as_json
def command(data: Path, sets: list[str], as_json: bool) -> None:
    ours = Describer(WORD_MODEL.obtain(ignore))
    weights = fetch(
        WORD_MODEL.repository, WORD_MODEL.revision, WORD_MODEL.downloads[-1], lambda _: None
    )
    with TemporaryDirectory() as scratch:
        Path(scratch, "plain").write_bytes(picture_graph(weights, Precision.FLOAT, {}))
        plain = Describer(Path(scratch, "plain"))
    rows = {}
    for name in sets:
        paths = random.Random(1).sample(sorted((data / name).glob("*/*")), PICTURES)
        seconds: dict[Describer, list[float]] = {ours: [], plain: []}
        cosines = []
        for path in paths:
            picture, vectors = decode(path).image, []
            for describer, times in seconds.items():
                start = time.perf_counter()
                vectors.append(describer.describe(picture)["text"])
                times.append(time.perf_counter() - start)
            cosines.append(float(vectors[0] @ vectors[1]))
        quick, slow = map(median, seconds.values())
        rows[name] = {
            "picsift_seconds": quick,
            "float32_seconds": slow,
            "speedup": slow / quick,
            "cosine": float(np.mean(cosines)),
            "lowest_cosine": min(cosines),
        }
    common.report(rows, as_json)
