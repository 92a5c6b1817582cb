"""python -m benchmarks NAME --data DIR [--json]"""

import click

from benchmarks import durability, find, speed, wire


@click.group(commands=[find.command, speed.command, wire.command, durability.command])
def main() -> None:
    """Measure picsift. DIR holds labelled pictures as SET/CLASS/FILE; see docs/benchmarks.md."""


main()
