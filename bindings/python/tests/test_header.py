"""The package agrees with the declarations that are generated from <fsm/fsm.h>."""

import ctypes
import re
import subprocess
from pathlib import Path

import libfsm
from libfsm import _errors, _info, _signatures, _structs


def constants(prefix):
    names = (name for name in vars(_structs) if name.startswith(prefix))
    return {name.removeprefix(prefix).lower(): getattr(_structs, name) for name in names}


def test_struct_layouts_are_the_compilers(root):
    facts = []
    for struct in (each for each in vars(_structs).values() if hasattr(each, "_fields_")):
        name = "fsm" + re.sub("[A-Z]", r"_\g<0>", struct.__name__).lower()
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, _ in struct._fields_:
            offset = getattr(struct, field).offset
            facts.append(f"offsetof({name}, {field.rstrip('_')}) == {offset}")
    assert facts
    source = "#include <stddef.h>\n#include <fsm/fsm.h>\n"
    source += "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    command = ["cc", "-fsyntax-only", "-I", root / "include", "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_constants():
    assert constants("STATE_") == {kind: i for i, kind in enumerate(_info.STATE_KINDS)}
    assert constants("TYPE_") == {type: i for i, type in enumerate(_info.VARIABLE_TYPES)}
    assert all(getattr(_structs, outcome.name) == outcome.value for outcome in libfsm.Outcome)
    plain_errors = set(constants("ERROR_").values()) - _errors.ERROR_CLASSES.keys()
    assert plain_errors == {
        _structs.ERROR_BUSY,
        _structs.ERROR_HOOK_FAILED,
        _structs.ERROR_INTERNAL,
    }


def test_every_function_is_used():
    files = Path(libfsm.__file__).parent.glob("*.py")
    source = "".join(file.read_text() for file in files if file.name != "_signatures.py")
    functions = _signatures.SIGNATURES.keys()
    # NumPy allocates the columns, so the package always gives them and never asks for one.
    unused = {"fsm_crowd_create", "fsm_crowd_column"}
    # It names the places of a row itself.
    unused |= {"fsm_crowd_host_field"}
    # It posts by name, which needs no lookup on the posting thread.
    unused |= {"fsm_post", "fsm_crowd_post"}
    # It takes the forms of these that can also have arrays.
    unused |= {"fsm_crowd_fire", "fsm_crowd_send", "fsm_crowd_post_named"}
    # Python prints a constant in its own way.
    unused |= {"fsm_constant_text"}
    # That is for native hosts.
    unused |= {"fsm_set_allocator"}
    # It calls the library for each event, and its events carry objects instead of bytes.
    unused |= {"fsm_calm_events_get", "fsm_calm_events_finish", "fsm_event_bytes"}
    assert functions - set(re.findall(r"fsm_\w+", source)) == unused
