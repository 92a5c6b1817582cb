"""The program that decodes and describes pictures, one request at a time.

It is a process of its own, so that a decoder that crashes or hangs costs one file. It ends when
its input does, and so never outlives its parent by more than one picture.
"""

import os
import pickle
import signal
import sys
from pathlib import Path

from picsift.engine.arrays import quantise
from picsift.engine.features import RECIPES, builtin
from picsift.engine.features.dinov2 import Dinov2
from picsift.engine.imaging.decode import decode, thumbnail_jpeg
from picsift.engine.indexing.workers import CPU_SECONDS, Description
from picsift.errors import UnreadablePicture


def describe(path: Path, model: Dinov2 | None) -> Description:
    decoded = decode(path)
    vectors = builtin.describe(decoded.image) | (model.describe(decoded.image) if model else {})
    codes = {RECIPES[name]: quantise(vector) for name, vector in vectors.items()}
    return Description(decoded.width, decoded.height, codes, thumbnail_jpeg(decoded.image))


def serve(graph: str) -> None:
    os.nice(5)  # the app, and other people's work, come first
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a decoder prints must stay out of the replies

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    try:
        model = Dinov2(Path(graph)) if graph else None
    except Exception as error:
        reply(str(error) or type(error).__name__)
        return
    reply(None)
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        path = pickle.load(requests)
        # The signal ends this process. It counts CPU time, so a slow disk is not taken for a hang.
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            reply(describe(path, model))
        except UnreadablePicture as error:
            reply(error)


if __name__ == "__main__":
    serve(sys.argv[1])
