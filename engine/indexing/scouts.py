"""Scanning a large folder in several processes, since asking after each file is most of a rescan.

Each one walks the whole tree, and looks only at its share of the files.
"""

import pickle
import sys
from collections.abc import Generator
from contextlib import ExitStack
from pathlib import Path

from picsift.engine.indexing import processes
from picsift.engine.indexing.scan import Listing, Scan, Share
from picsift.errors import PicsiftError


def scan_side_by_side(folder: Path, count: int) -> Generator[Listing]:
    with ExitStack() as stack:
        answers = []
        for number in range(count):
            process = processes.start(__name__, folder, str(number), str(count))
            stack.enter_context(process)
            stack.callback(process.kill)
            assert process.stdout
            answers.append(process.stdout)
        while answers:
            try:
                listing = pickle.load(answer := answers.pop(0))
            except (EOFError, pickle.UnpicklingError) as error:  # its files must not count as gone
                raise PicsiftError(
                    f"A process that was listing {folder} was killed. Try again, or use --jobs 1."
                ) from error
            if listing:
                answers.append(answer)
                yield listing


if __name__ == "__main__":
    for part in Scan(Path(sys.argv[1]), Share(*map(int, sys.argv[2:]))):
        pickle.dump(part, sys.stdout.buffer)
    pickle.dump(None, sys.stdout.buffer)
