"""What is to be exported."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from picsift.engine.indexing.scan import identify
from picsift.engine.progress import Listener, Stage
from picsift.engine.ranking import Hit
from picsift.store.library import Library


class Row(NamedTuple):
    hit: Hit
    rating: int | None


@dataclass(frozen=True)
class Selection:
    rows: Sequence[Row]
    """One for each path, so a picture that has copies has several."""
    title: str
    folder: Path
    library: Library
    listener: Listener

    def with_progress(self) -> Iterator[Row]:
        stage = Stage(self.listener, "Exporting", len(self.rows), "files")
        for done, row in enumerate(self.rows):
            stage.report(done)
            yield row

    def is_original(self, path: Path) -> bool:
        """Whether a file holds a picture that was indexed or given as an example, anywhere."""
        return os.path.isfile(path) and self.library.facts.is_known(identify(path))
