"""Attributes keep the text that they were read from."""

import gc

from xdsl.dialects.builtin import IntegerAttr, StringAttr, i32
from xdsl.ir import Dialect, ParametrizedAttribute
from xdsl.irdl import irdl_attr_definition

import mlirnb
from mlirnb.ir.attributes import Verbatim, parse_attribute, text_of


def test_equal_attributes_keep_their_own_spellings():
    decimal, hexadecimal = parse_attribute("16 : i32"), parse_attribute("0x10 : i32")
    assert decimal == hexadecimal
    assert (text_of(decimal), text_of(hexadecimal)) == ("16 : i32", "0x10 : i32")


def test_a_spelling_lives_just_as_long_as_its_attribute():
    kept = parse_attribute("0x7 : i32")
    for number in range(5000):  # more than the cache holds
        parse_attribute(f"{number:#x} : i64")
    gc.collect()
    made = [IntegerAttr(number, i32) for number in range(2000)]
    assert [text_of(attribute) for attribute in made] == [f"{number} : i32" for number in range(2000)]
    assert text_of(kept) == "0x7 : i32"


def test_a_new_dialect_reads_what_was_only_text_before():
    @irdl_attr_definition
    class Note(ParametrizedAttribute):
        name = "notes.note"
        text: StringAttr

    written = '#notes.note<"hello">'
    assert isinstance(parse_attribute(written), Verbatim)
    mlirnb.register(Dialect("notes", [], [Note]))
    assert parse_attribute(written).text == StringAttr("hello")
    assert text_of(parse_attribute(written)) == written
    assert text_of(Note(StringAttr("hello"))) == written
