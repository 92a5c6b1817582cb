"""python -m benchmarks NAME --data DIR [--json]"""

from importlib import import_module

import click

NAMES = """find words cutoff duplicates evolve memory weights mil regions cascade sort
    speed scale everything text_pass wire durability"""


@click.group(commands=[import_module(f"benchmarks.{name}").command for name in NAMES.split()])
def main() -> None:
    """Measure picsift. DIR holds labelled pictures as SET/CLASS/FILE; see docs/benchmarks.md."""


main()
