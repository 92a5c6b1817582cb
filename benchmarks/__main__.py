"""python -m benchmarks NAME --data DIR [--json]"""

import click

from benchmarks import (
    cutoff,
    duplicates,
    durability,
    evolve,
    find,
    memory,
    speed,
    text_pass,
    wire,
    words,
)

BENCHMARKS = find, words, cutoff, duplicates, evolve, memory, speed, text_pass, wire, durability


@click.group(commands=[benchmark.command for benchmark in BENCHMARKS])
def main() -> None:
    """Measure picsift. DIR holds labelled pictures as SET/CLASS/FILE; see docs/benchmarks.md."""


main()
