"""The Python benchmarks. docs/benchmarks.md describes the workloads."""

import argparse
import re

import enemies
import examples
import fire
import seir
import sentry
import snapshot
import workflow
from harness import run_rows

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("filter", nargs="?", default="", help="a regex for the rows to run")
parser.add_argument("--once", action="store_true", help="one round each, to verify the checksums")
arguments = parser.parse_args()

rows = fire.ROWS + enemies.ROWS + sentry.ROWS + seir.ROWS + examples.ROWS
rows += snapshot.ROWS + workflow.ROWS
rows = [row for row in rows if re.search(arguments.filter, row.name)]
if not rows:
    parser.error("no row matches")
run_rows(rows, arguments.once)
