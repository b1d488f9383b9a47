"""A script is the calls of one workload, in a file that a player in each language reads.

A step is a header, and then its data padded to 8 bytes. Steps are grouped into laps. A player takes
the path of a chart, a number of agents and the path of a script as its arguments. For each line of
input, which names a contender, it plays the script from a fresh state, and answers with a line that
has each lap's nanoseconds and tally. The tally counts leaves entered and host actions, and what the
queries add.
"""

import runpy
import struct
from enum import IntEnum
from types import SimpleNamespace

import numpy as np

FRAME_SECONDS = 1 / 64
DELAY_FRAMES = 4
TYPES = {"number": np.float64, "bool": np.bool_, "float": np.float32, "int": np.int32}

_HEADER = struct.Struct("=iidq")  # The call, its number, its value, and the size of its data.


class Call(IntEnum):
    END_LAP = 0
    # The number is a variable's.
    WRITE = 1  # The data is the column, and the value is its first element.
    SUM = 2  # Adds each element times 1,024, rounded toward zero.
    # The number is a state's.
    CHANGE_STATE = 3  # The data is agents, as for POST, SEND and RESPAWN.
    AGENTS_IN = 4  # Adds their count.
    SUM_AGENTS_IN = 5  # Adds each one's index plus 1.
    # The number is an event's.
    FIRE = 6
    POST = 7
    SEND = 8  # It is due in DELAY_FRAMES updates.
    # There is no number.
    FIRE_EACH = 9  # The data is the numbers of events.
    UPDATE = 10
    HOST_ACTIONS = 11  # A crowd's are fetched; any other contender has called them already.
    RESPAWN = 12
    SAVE = 13
    RESTORE = 14


def shape_of(chart_path):
    """The module that the generator wrote beside the chart."""
    return SimpleNamespace(**runpy.run_path(chart_path.with_suffix(".py")))


def step(call, number=0, data=None):
    if data is None:
        return _HEADER.pack(call, number, 0, 0)
    header = _HEADER.pack(call, number, data[0], data.nbytes)
    return b"".join((header, data, bytes(-data.nbytes % 8)))


def read_laps(path):
    """Each lap is a list of the steps' call, number and data."""
    content = memoryview(path.read_bytes())
    laps, at = [[]], 0
    while at < len(content):
        call, number, _, size = _HEADER.unpack_from(content, at)
        at += _HEADER.size
        if call == Call.END_LAP:
            laps.append([])
        else:
            laps[-1].append((call, number, content[at : at + size]))
        at += size + -size % 8
    return laps[:-1]
