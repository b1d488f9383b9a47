"""Times every feature at every size in every language. docs/benchmarks.md has the method."""

import argparse
import re
import sys
from itertools import groupby, product
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

from features import FEATURES, TIMED_LAP, script
from script import shape_of

HERE = Path(__file__).parent
BUILD = HERE.parents[2] / "build"
NATIVE_PLAYER = [BUILD / "dev/bin/fsm_bench_matrix"]
LANGUAGES = {
    "c": ("C", NATIVE_PLAYER),
    "cpp": ("C++", NATIVE_PLAYER),
    "python": ("Python", [sys.executable, HERE / "player.py"]),
    "csharp": (
        "C#",
        ["dotnet", BUILD / "csharp/bin/LibFsm.Matrix/release_net10.0/LibFsm.Matrix.dll"],
    ),
}
FRAMES_AND_ROUNDS = {1: (8192, 7), 100: (1024, 5), 10_000: (64, 3), 1_000_000: (8, 3)}


def name_of(feature, size, language):
    return f"matrix/{feature}/{size}/{language}"


def baselines_of(language, size):
    if language != "python":
        return ["switch"]
    return {1: ["plain"], 1_000_000: ["numpy"]}.get(size, ["plain", "numpy"])


class Workload:
    """A feature at one size. Every contender in every language must give the same tallies."""

    def __init__(self, feature, size, script_path):
        self.feature, self.size, self.tallies = feature, size, None
        self.frames, self.rounds = FRAMES_AND_ROUNDS[size]
        chart = BUILD / f"dev/tests/bench/{FEATURES[feature].chart}.scxml"
        self.arguments = [chart, str(size), script_path]
        with script_path.open("wb") as file:
            file.writelines(script(FEATURES[feature], shape_of(chart), size, self.frames))

    def measure(self, language, once):
        """Prints the row, and returns its cell of the table."""
        name = name_of(self.feature, self.size, language)
        command = LANGUAGES[language][1] + self.arguments
        with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as player:
            trials = baselines_of(language, self.size)
            first, baseline = min((self.play(name, player, each), each) for each in trials)
            theirs, ours = [first], [self.play(name, player, language)]
            for _ in range(0 if once else self.rounds - 1):
                theirs.append(self.play(name, player, baseline))
                ours.append(self.play(name, player, language))
        cost, their_cost = median(ours), median(theirs)
        speed = multiple(their_cost / cost)
        tally = self.tallies[TIMED_LAP - 1] / (self.size * self.frames)
        print(
            f"{name:<38}{cost:10.3f}{baseline:>8}{their_cost:10.3f}{speed:>9}{tally:8.1%}",
            flush=True,
        )
        return speed + (" N" if baseline == "numpy" else "")

    def play(self, name, player, contender):
        """Returns nanoseconds per agent and frame."""
        print(contender, file=player.stdin, flush=True)
        answer = [int(word) for word in player.stdout.readline().split()]
        if not answer:
            sys.exit(f"{name}: the player of {contender} failed")
        times, tallies = answer[::2], answer[3::2]  # Setting up is counted in different ways.
        self.tallies = self.tallies or tallies
        if tallies != self.tallies:
            sys.exit(f"{name}: the tallies of {contender} are\n{tallies}, not\n{self.tallies}")
        return times[TIMED_LAP] / (self.size * self.frames)


def multiple(speed):
    return format(speed, ".0f" if speed >= 9.95 else "#.2g") + "\N{MULTIPLICATION SIGN}"


def print_table(language, cells):
    header = [LANGUAGES[language][0], *(f"{size:,}" for size in FRAMES_AND_ROUNDS)]
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for feature in FEATURES:
        row = [cells.get((feature, size, language), "") for size in FRAMES_AND_ROUNDS]
        if any(row):
            print(f"| `{feature}` | {' | '.join(row)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regex for the rows to run")
    parser.add_argument("--once", action="store_true", help="one round each, to verify the tallies")
    parser.add_argument("--languages", action="store_true", help="only list those of the rows")
    arguments = parser.parse_args()
    rows = product(FEATURES, FRAMES_AND_ROUNDS, LANGUAGES)
    rows = [row for row in rows if re.search(arguments.filter, name_of(*row))]
    languages = list(dict.fromkeys(language for _, _, language in rows))
    if not rows:
        parser.error("no row matches")
    if arguments.languages:
        print(*languages)
        return

    print(f"{'ns per agent and frame':<38}{'libfsm':>10}{'baseline':>18}{'speed':>9}{'tally':>8}")
    cells = {}
    with TemporaryDirectory() as folder:
        for (feature, size), group in groupby(rows, key=lambda row: row[:2]):
            workload = Workload(feature, size, Path(folder, "script"))
            for row in group:
                cells[row] = workload.measure(row[2], arguments.once)
    for language in languages:
        print_table(language, cells)
    print("\nAll contenders gave the same tallies. N: the baseline is NumPy, not plain Python.")


main()
