"""Prints the numbers of TFLite's schema as JSON. It runs in the Python of the runtimes."""

import json
import re

from ai_edge_litert import schema_py_generated as schema


class SlotRecorder:
    """Stands in for a builder, which is told each field's type, position and default."""

    def __getattr__(self, method):
        def record(position, _value, default):
            self.slot = [position, re.fullmatch("Prepend(.*)Slot", method)[1], default]

        return record


def constants(enum):
    return {name: value for name, value in vars(enum).items() if type(value) is int}


def fields(table):
    """By position. The schema's Python has none for a deprecated field."""
    found = {}
    for name, add in vars(schema).items():
        if name.startswith(f"{table}Add"):
            recorder = SlotRecorder()
            add(recorder, 0)
            position, *slot = recorder.slot
            found[position] = [*slot, name.removeprefix(f"{table}Add")]
    return [found.get(position) for position in range(max(found, default=-1) + 1)]


enums = {
    name: constants(one)
    for name, one in vars(schema).items()
    if isinstance(one, type) and constants(one)
}
tables = {name: fields(name) for name in enums["BuiltinOptions"]}
print(json.dumps({"enums": enums, "tables": tables}))
