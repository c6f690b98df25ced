"""Typed views of the records in the three buffers, which cost no more than a pointer."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from graph_core.motion.arrays import Floats
from graph_core.runtime import records
from graph_core.runtime.kernels.jit import inline

_Record = TypeVar("_Record", bound=records.Record)


class Tick(NamedTuple):
    """The buffers, in the order of `records.Home`."""

    program: Floats
    row: Floats
    work: Floats


def pointer(context: Any, builder: Any, array_type: Any, value: Any, offset: Any, count: int) -> Any:
    """The address of `count` items of an array, checked as numba checks its own indexing."""
    array = context.make_array(array_type)(context, builder, value)
    if context.enable_boundscheck:
        end = builder.add(offset, offset.type(count))
        outside = builder.or_(
            builder.icmp_signed("<", offset, offset.type(0)), builder.icmp_signed(">", end, array.nitems)
        )
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, IndexError, ("a kernel reached outside a buffer",))
    return builder.gep(array.data, [offset])


def view(record: type[_Record], table: str | None = None) -> Callable[..., _Record]:
    """Make `view(t, offset=0, index=0)`; or `view(t, index)` for a table whose offset is a field of the plan."""
    record_type = numba.from_dtype(record.dtype())

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        buffers, word = signature.args[0], context.get_value_type(types.int64)
        places = cgutils.unpack_tuple(builder, arguments[1])
        numbers = [
            context.cast(builder, n, kind, types.int64) for n, kind in zip(places, signature.args[1], strict=True)
        ]
        if table:
            program = builder.extract_value(arguments[0], int(records.Home.PROGRAM))
            field = pointer(context, builder, buffers[0], program, word(records.Plan.word(table)), 1)
            start = builder.load(builder.bitcast(field, word.as_pointer()))
            # Or LLVM would read it again after every store, as it can't tell the three buffers apart.
            start.set_metadata("invariant.load", builder.module.add_metadata([]))
            numbers.insert(0, start)
        offset, index = [*numbers, word(0), word(0)][:2]
        offset = builder.add(offset, builder.mul(index, word(record.words())))
        buffer = builder.extract_value(arguments[0], int(record.home))
        address = pointer(context, builder, buffers[record.home], buffer, offset, record.words())
        return builder.bitcast(address, context.get_value_type(record_type))

    @intrinsic
    def viewer(typing_context, t, *places):  # type: ignore[no-untyped-def]
        return record_type(t, types.StarArgTuple.from_types(places)), generate

    return viewer


plan_of = view(records.Plan)
number_at = view(records.Number)
integer_at = view(records.Integer)
instruction_of = view(records.Instruction, "instructions")
key_at = view(records.Key)
variable_of = view(records.Variable, "variables")
axis_at = view(records.Axis)
op_of = view(records.Op, "ops")
edge_at = view(records.Edge)
clip_at = view(records.Clip)
place_at = view(records.Place)
member_at = view(records.Member)
cue_at = view(records.Cue)
line_at = view(records.Line)
space_at = view(records.Space)
cell_at = view(records.Cell)
corner_at = view(records.Corner)
layer_at = view(records.Layer)
retime_at = view(records.Retime)
inertia_at = view(records.Inertia)
machine_at = view(records.Machine)
slot_at = view(records.Slot)
rule_at = view(records.Rule)
mark_at = view(records.Mark)
action_at = view(records.Action)
stage_at = view(records.Stage)
ear_at = view(records.Ear)

body_of = view(records.Body)
value_at = view(records.Value)
index_at = view(records.Index)
variable_state_at = view(records.VariableState)
memory_at = view(records.Memory)
clock_at = view(records.Clock)
window_at = view(records.Window)
group_state_at = view(records.GroupState)
inertia_state_at = view(records.InertiaState)
machine_state_at = view(records.MachineState)
stage_status_at = view(records.StageStatus)

run_of = view(records.Run)
result_at = view(records.Result)
visit_of = view(records.Visit, "visits")
active_of = view(records.Entry, "active")
playing_of = view(records.Entry, "clips")
pending_of = view(records.Entry, "pending")
flow_of = view(records.Flow, "flows")
term_of = view(records.Term, "terms")
tally_of = view(records.Tally, "tallies")
event_of = view(records.Event, "events")
address_at = view(records.Address)
probe_of = view(records.Probe, "probes")


@intrinsic
def prefetch(typing_context: Any, array: Any, offset: Any) -> Any:
    """Start to fetch an item that will soon be written. It is only a hint, so no offset can fault."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address, number = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        for_writing, keep, as_data = number(1), number(3), number(1)
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, for_writing, keep, as_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


@inline
def read(t: Tick, operand: int) -> float:
    return value_at(t, operand).value if operand >= 0 else result_at(t, -operand).value


@inline
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
