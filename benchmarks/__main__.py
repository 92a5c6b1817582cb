"""python -m benchmarks NAME --data DIR [--json]"""

import click

from benchmarks import cutoff, duplicates, durability, find, speed, text_pass, wire, words

BENCHMARKS = find, words, cutoff, duplicates, speed, text_pass, wire, durability


@click.group(commands=[benchmark.command for benchmark in BENCHMARKS])
def main() -> None:
    """Measure picsift. DIR holds labelled pictures as SET/CLASS/FILE; see docs/benchmarks.md."""


main()
