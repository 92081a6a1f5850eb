"""The JavaScript that is made from the schema: a writer for each table, and the types for `tsc`.

`python -m evtui.runtime.generated` writes the types beside the runtime's own files.
"""

import re
from pathlib import Path

from evtui.hosts import NODE, Host
from evtui.runtime.memory import RINGS
from evtui.runtime.protocol import SHARED_TABLES, Request, Signal, Slot, Unvaried
from evtui.trace import kinds
from evtui.trace.schema import Column, Table

ENUMS = (
    *(kinds.Field, kinds.JobKind, kinds.Maker, kinds.Mark, kinds.Move, kinds.Omission),
    *(kinds.Priority, kinds.Queue, kinds.Stage, kinds.StepKind, kinds.Stream),
    *(kinds.Combinator, kinds.Happening, kinds.EventFact, Request, Signal, Slot, Unvaried),
)


def host_settings(host: Host) -> dict[str, object]:
    """With its fields named as in JavaScript."""
    return {
        re.sub("_(.)", lambda found: found[1].upper(), name): value
        for name, value in host._asdict().items()
    }


def writers() -> str:
    imports = (
        "const {cells,doubles,integers}=require('./memory.js');"
        "const {channel}=require('./ports.js');"
    )
    return imports + "".join(_writer(name, table) for name, table in SHARED_TABLES.items())


def _writer(name: str, table: Table) -> str:
    """It returns the row's index. The row counts only once it is whole."""
    ring = RINGS[name]
    parameters = (
        f"_{column.name}" if column.default is None else f"_{column.name}={column.default}"
        for column in _given(table)
    )
    stores = []
    for column, offset in zip(table.columns, table.offsets, strict=True):
        value = f"cells[{RINGS['steps'].cell}]" if column.is_next_step else f"_{column.name}"
        field = f"doubles[at+{offset}>>3]" if column.is_time else f"integers[at+{offset}>>2]"
        stores.append(f"{field}={value};")
    return (
        f"module.exports.add{table.row_name}=({','.join(parameters)})=>{{"
        f"const row=cells[{ring.cell}];"
        f"if((row-cells[{ring.cell + 1}]|0)==={ring.rows})channel.makeRoom();"
        f"const at={ring.offset}+(row&{ring.rows - 1})*{ring.size};"
        f"{''.join(stores)}cells[{ring.cell}]=row+1;return row}};"
    )


def _given(table: Table) -> list[Column]:
    return [column for column in table.columns if not column.is_next_step]


def _writer_types() -> str:
    lines = []
    for table in SHARED_TABLES.values():
        parameters = (
            f"_{column.name}: number" if column.default is None else f"_{column.name}?: number"
            for column in _given(table)
        )
        lines.append(f"export function add{table.row_name}({', '.join(parameters)}): number;\n")
    return "".join(lines)


def _setting_types() -> str:
    enums = (
        f"{enum.__name__}: Record<{' | '.join(map(repr, enum.__members__))}, number>;"
        for enum in ENUMS
    )
    types = {bool: "boolean", str: "string", tuple: "number[]"}
    fields = (
        f"{name}: {types.get(type(value), 'number')};"
        for name, value in host_settings(NODE).items()
    )
    return f"interface Enums {{ {' '.join(enums)} }}\ninterface Host {{ {' '.join(fields)} }}\n"


if __name__ == "__main__":
    folder = Path(__file__).with_name("js")
    (folder / "writers.d.ts").write_text(_writer_types(), encoding="utf-8")
    (folder / "generated.d.ts").write_text(_setting_types(), encoding="utf-8")
