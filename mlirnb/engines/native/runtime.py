"""`runtime.ll`, compiled once, and the functions that a program may call."""

import ctypes
import ctypes.util
import re
from importlib.resources import files
from typing import Any

from llvmlite import binding

# A generated input must never reach a function that acts on files or processes, such as `unlink` or `kill`.
_MATH = """
acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor fma
fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nearbyint
nextafter pow remainder rint round roundeven scalbn sin sincos sinh sqrt tan tanh tgamma trunc
cabs carg ccos cexp clog cpow csin csqrt"""
_OTHERS = """
abort abs atof atoi atol bcmp bsearch fflush fprintf fputc fputs fwrite isalnum isalpha isdigit islower isspace isupper
labs llabs memchr memcmp memcpy memmove memset printf putc putchar puts qsort rand snprintf sprintf srand sscanf stpcpy
strcat strchr strcmp strcpy strcspn strlen strncat strncmp strncpy strnlen strrchr strspn strstr strtod strtol strtoul
tolower toupper vfprintf vprintf vsnprintf __assert_fail __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc
__errno_location __stack_chk_fail __isoc99_sscanf __isoc23_sscanf __isoc23_strtol __isoc23_strtoul"""
_C_LIBRARY = {*_OTHERS.split(), *(name + suffix for name in _MATH.split() for suffix in ("", "f", "l"))}
_COMPLEX_ARITHMETIC = re.compile(r"__(?:mul|div)[sdxt]c3")
"""C's `*` and `/` on complex numbers, which the compiler's own library supplies."""
_NEW_AND_DELETE = {
    **dict.fromkeys(("_Znwm", "_Znam"), "malloc"),
    **dict.fromkeys(("_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"), "free"),
}
_BFLOAT_ROUNDING = ("__truncsfbf2", "__truncdfbf2")
_STREAMS = ("stdout", "stderr", "__stdoutp", "__stderrp")
_GLIBC_TABLES = {"__errno_location": 0, "__ctype_b_loc": 2, "__ctype_tolower_loc": 4, "__ctype_toupper_loc": 4}
_DIRECTORY_ENTRIES = 1 << 23

binding.initialize_native_target()
binding.initialize_native_asmprinter()
binding.initialize_native_asmparser()

LIBC = ctypes.CDLL(None)
LIBC.calloc.restype = ctypes.c_void_p


def host_machine(optimization: int) -> Any:
    return binding.Target.from_default_triple().create_target_machine(
        binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten(), opt=optimization, jit=True
    )


def parse_for(machine: Any, text: str) -> Any:
    """`text` names no target. MCJIT aborts on any data layout but its machine's."""
    header = f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'
    module = binding.parse_assembly(header + text, binding.create_context())
    module.verify()
    return module


class Runtime:
    """The compiled `runtime.ll`, whose functions and variables are found by name."""

    def __init__(self) -> None:
        machine = host_machine(optimization=2)
        module = parse_for(machine, files(__package__).joinpath("runtime.ll").read_text())
        builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=1))
        builder.getModulePassManager().run(module, builder)
        self._engine = binding.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self.variable("directory").value = LIBC.calloc(_DIRECTORY_ENTRIES, 8)
        # The code generator itself calls these, for types that the processor lacks.
        for name in _BFLOAT_ROUNDING:
            binding.add_symbol(name, self._own(name))
        if helpers := ctypes.util.find_library("gcc_s"):
            binding.load_library_permanently(helpers)

    def admit_c_library(self) -> None:
        """Makes objects of the library's own memory that C's macros read: the streams, `errno` and the ctype tables."""
        new_object = self.function("object", 2)
        for stream in _STREAMS:
            if hasattr(LIBC, stream):
                new_object(ctypes.addressof(ctypes.c_void_p.in_dll(LIBC, stream)), 8)
        for name, entry_size in _GLIBC_TABLES.items():
            if hasattr(LIBC, name):
                place = ctypes.CFUNCTYPE(ctypes.c_int64)((name, LIBC))()
                new_object(place, 8 if entry_size else 4)
                if entry_size:  # a table is indexed from -128 to 255
                    new_object(ctypes.c_int64.from_address(place).value - 128 * entry_size, 384 * entry_size)
        self.variable("steps").value = 0

    def variable(self, name: str) -> ctypes.c_int64:
        return ctypes.c_int64.from_address(self._engine.get_global_value_address(f"mlirnb.{name}"))

    def function(self, name: str, parameters: int) -> Any:
        """One whose parameters and result are all 64 bits wide."""
        return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * parameters)(self._own(name))

    def _own(self, name: str) -> int:
        address: int = self._engine.get_function_address(f"mlirnb.{name}")
        return address

    def address_of(self, name: str) -> int | None:
        """Of a function that a program declares, if the runtime or the C library supplies it."""
        own = _NEW_AND_DELETE.get(name, name).removeprefix("mlirnb.")
        if name.startswith("mlirnb.") or _is_supplied_by_runtime(own):
            return self._own(own) or None
        if name in _C_LIBRARY and hasattr(LIBC, name):
            return ctypes.cast(getattr(LIBC, name), ctypes.c_void_p).value
        if _COMPLEX_ARITHMETIC.fullmatch(name):
            helper: int | None = binding.address_of_symbol(name)
            return helper
        return None


def _is_supplied_by_runtime(name: str) -> bool:
    is_mlir_print = name.startswith("print") and name[5:6].isupper()
    return is_mlir_print or name in ("malloc", "calloc", "realloc", "aligned_alloc", "free")
