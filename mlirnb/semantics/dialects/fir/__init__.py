"""Flang's FIR. Parts of one variable are not told apart; variables are, by Fortran's rules."""

from mlirnb.semantics.buffers import Toucher, Viewer
from mlirnb.semantics.dialects.fir import calls, loops, memory
from mlirnb.semantics.memory import Kind, Storage
from mlirnb.semantics.model import FIXED, FORWARDING, PURE, Model
from mlirnb.semantics.regions import If

_PURE = """absent addc cmpc divc extract_value field_index insert_on_range insert_value mulc negc no_reassoc shape
shape_shift shift slice string_lit subc undefined zero_bits"""
_FIXED = "dummy_scope global has_value type_info dt_entry dt_component select select_case unreachable"
_PARTS = "array_coor embox rebox box_addr emboxchar unboxchar"
_INQUIRIES = "box_dims box_elesize box_isalloc box_isarray box_isptr box_rank boxchar_len"

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PURE.split(), PURE),
    **dict.fromkeys(_FIXED.split(), FIXED),
    **dict.fromkeys(_PARTS.split(), memory.Part()),
    **dict.fromkeys(_INQUIRIES.split(), memory.Part()),
    "coordinate_of": memory.Coordinate(),
    "is_present": Toucher(),
    "declare": Viewer(),
    "volatile_cast": Viewer(),
    "convert": memory.Convert(),
    "address_of": memory.AddressOf(),
    "alloca": memory.Allocation(Storage.STACK),
    "allocmem": memory.Allocation(Storage.HEAP),
    "freemem": Toucher((Kind.FREE, 0)),
    "copy": Toucher((Kind.READ, 0), (Kind.WRITE, 1)),
    "load": memory.Access(0, Kind.READ),
    "store": memory.Access(1, Kind.WRITE),
    "call": calls.FirCall(),
    "do_loop": loops.DoLoop(),
    "iterate_while": loops.IterateWhile(),
    "if": If(),
    "result": FORWARDING,
}
