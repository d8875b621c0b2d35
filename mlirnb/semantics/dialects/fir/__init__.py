"""Flang's FIR. Variables are told apart by Fortran's rules, and so are fields, but not the elements of an array."""

from mlirnb.semantics.buffers import Inquiry, Renamer, Toucher
from mlirnb.semantics.dialects.fir import calls, concurrent, loops, memory
from mlirnb.semantics.memory import Kind, Storage
from mlirnb.semantics.model import FIXED, FORWARDING, Model
from mlirnb.semantics.pure import PURE
from mlirnb.semantics.regions import If

_PURE = """absent addc cmpc divc extract_value field_index insert_on_range insert_value mulc negc no_reassoc shape
shape_shift shift slice string_lit subc undefined zero_bits"""
_PURE_ATTRIBUTES = "fastmath predicate coor field_id on_type value size xlist"
_DECLARED = "uniq_name fortran_attrs storage_offset dummy_arg_no"
_FIXED = "global has_value type_info dt_entry dt_component select select_case unreachable"
_CONCURRENT = "do_concurrent local declare_reduction yield"
_PARTS = "array_coor box_addr emboxchar unboxchar"
_INQUIRIES = "box_elesize box_isalloc box_isarray box_isptr box_rank boxchar_len"

MODELS: dict[str, Model] = {
    **dict.fromkeys(_PURE.split(), PURE.considering(*_PURE_ATTRIBUTES.split())),
    **dict.fromkeys(_FIXED.split(), FIXED),
    **dict.fromkeys(_CONCURRENT.split(), FIXED),
    **dict.fromkeys(_PARTS.split(), memory.Part()),
    **dict.fromkeys(_INQUIRIES.split(), memory.Part()),
    "embox": memory.Section(),
    "rebox": memory.Section(),
    "box_dims": memory.Dimensions(),
    "coordinate_of": memory.Selector().considering("baseType", "field_indices"),
    "dummy_scope": memory.DummyScope(),
    "is_present": Inquiry(),
    "declare": Renamer().considering(*_DECLARED.split()),
    "volatile_cast": Renamer(),
    "convert": memory.Convert(),
    "address_of": memory.AddressOf().considering("symbol"),
    "alloca": memory.Allocation(Storage.STACK),
    "allocmem": memory.Allocation(Storage.HEAP),
    "freemem": Toucher((Kind.FREE, 0)),
    "copy": memory.Copy((Kind.READ, 0), (Kind.WRITE, 1)),
    "load": memory.LoadOrStore(0, Kind.READ).considering("nontemporal"),
    "store": memory.LoadOrStore(1, Kind.WRITE),
    "call": calls.FirCall(),
    "do_loop": loops.DoLoop().considering("unordered", "finalValue", "reduceAttrs"),
    "iterate_while": loops.IterateWhile().considering("finalValue"),
    "do_concurrent.loop": concurrent.ConcurrentLoop(),
    "if": If().considering("region_weights"),
    "result": FORWARDING,
}
