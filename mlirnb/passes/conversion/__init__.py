"""1:N dialect conversion: a type may become none, one or many, and so may each value."""

from mlirnb.passes.conversion.builder import Builder
from mlirnb.passes.conversion.definition import Conversion
from mlirnb.passes.conversion.mapping import ValueMapping
from mlirnb.passes.conversion.types import TypeConverter

__all__ = ["Builder", "Conversion", "TypeConverter", "ValueMapping"]
