"""The program that decodes and describes pictures, one request at a time.

It is a process of its own, so that a decoder that crashes or hangs costs one file. It ends when
its parent does, even in the middle of a picture.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from picsift.engine.arrays import quantise
from picsift.engine.features import GLANCE, RECIPES, builtin
from picsift.engine.imaging import look
from picsift.engine.imaging.decode import decode, opened, thumbnail_jpeg
from picsift.engine.indexing.workers import NO_MODEL, Description, Request
from picsift.errors import UnreadablePicture

EVERY_RECIPE = RECIPES | GLANCE

Describer = Callable[[Image.Image], Mapping[str, NDArray[Any]]]


def describe(path: Path, describers: Sequence[Describer], with_thumbnail: bool) -> Description:
    decoded = decode(path)
    image = decoded.image
    vectors = {name: vector for each in describers for name, vector in each(image).items()}
    codes = {EVERY_RECIPE[n]: v if v.dtype == np.int8 else quantise(v) for n, v in vectors.items()}
    miniature = image.resize((look.SIDE, look.SIDE), Image.Resampling.BOX).tobytes()
    thumbnail = thumbnail_jpeg(image) if with_thumbnail else b""
    return Description(decoded.width, decoded.height, decoded.taken, miniature, codes, thumbnail)


def answer(
    request: Request, describers: Mapping[str, Describer]
) -> Description | UnreadablePicture | None:
    # The signal ends this process. It counts CPU time, so a busy machine is not taken for a hang.
    signal.setitimer(signal.ITIMER_PROF, request.cpu_seconds)
    path = Path(os.fsdecode(request.path))
    try:
        if not request.describers:
            with opened(path):
                return None
        return describe(
            path, [describers[name] for name in request.describers], request.with_thumbnail
        )
    except UnreadablePicture as error:
        return error


def end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def serve(modules: Sequence[str], graphs: Sequence[str]) -> None:
    threading.Thread(target=end_with, args=[os.getppid()], daemon=True).start()
    os.nice(5)  # the app, and other people's work, come first
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a decoder prints must stay out of the replies

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    try:
        describers = {NO_MODEL: builtin.describe} | {
            module: import_module(module).Describer(Path(graph)).describe
            for module, graph in zip(modules, graphs, strict=True)
        }
    except Exception as error:
        reply(str(error) or type(error).__name__)
        return
    reply(None)
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        reply(answer(pickle.load(requests), describers))


if __name__ == "__main__":
    serve(sys.argv[1::2], sys.argv[2::2])
