"""Loading a kernel's object file, and calling it by numba's convention but without numba.

The function takes a place for its result, a place for an exception, and then the arguments.

LLVM can do it anywhere, but importing it takes 30 ms. On x86-64 a kernel refers to everything by
its whole address, so there it is enough to copy the file and write those addresses in.
"""

import ctypes
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from dlx.jit._structs import Layout, Struct

_ELF_64, _X86_64 = b"\x7fELF\x02\x01", b"\x3e\x00"
_SYMBOLS, _RELOCATIONS, _UNWINDING = 2, 4, 0x70000001  # types of section
_WRITABLE, _LOADED = 1, 2  # flags of a section
_WHOLE_ADDRESS = 1  # R_X86_64_64

Kinds = tuple[Layout | type, ...]
"""Of a call's arguments. Each combination is compiled apart."""

ENTRY = "kernel"
NEEDS_NUMBA = b""  # stored in place of an object, so that the attempt is not repeated

NO_RESULT = "V"
_RETURNED, _RETURNED_NONE = 0, -2
_EXCEPTION = struct.Struct("Pi")  # the address of its pickle, and the length
_C_TYPES: dict[object, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
_NUMPY_TYPES: dict[type, type] = {np.int64: int, np.float64: float, np.bool_: bool}


def load(content: bytes, name: str) -> tuple[object, int]:
    """What must be kept alive while the code is used, and the address of the function."""
    if os.name == "posix" and content.startswith(_ELF_64) and content[18:20] == _X86_64:
        try:
            return load_directly(content, name)
        except (NotImplementedError, AttributeError):  # the latter for a symbol that libc lacks
            pass
    return load_by_llvm(content, name)


def load_by_llvm(content: bytes, name: str) -> tuple[object, int]:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(content))
    engine.finalize_object()
    return engine, engine.get_function_address(name)


def load_directly(content: bytes, name: str) -> tuple[object, int]:
    elf, libc = _Elf(content), ctypes.CDLL(None, use_errno=True)
    if any(section.flags & _WRITABLE for section in elf.sections):
        raise NotImplementedError
    memory = mmap.mmap(-1, len(content), mmap.MAP_PRIVATE)
    memory.write(content)  # a section is as well aligned in the file as it must be in memory
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    def address(symbol: _Symbol) -> int:
        if symbol.section:
            return base + elf.sections[symbol.section].offset + symbol.offset
        return ctypes.c_void_p.from_buffer(libc[symbol.name]).value or 0

    for place, kind, symbol, addend in elf.relocations():
        if kind != _WHOLE_ADDRESS:
            raise NotImplementedError
        struct.pack_into("<Q", memory, place, address(symbol) + addend)
    pages = ctypes.c_void_p(base), ctypes.c_size_t(len(content))
    if libc.mprotect(*pages, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), "a kernel's memory")
    return memory, address(next(symbol for symbol in elf.symbols if symbol.name == name))


class _Section(NamedTuple):
    kind: int
    flags: int
    offset: int
    size: int
    link: int
    applies_to: int


class _Symbol(NamedTuple):
    name: str
    section: int  # 0 if it is defined elsewhere
    offset: int


class _Elf:
    def __init__(self, content: bytes):
        self._content = content
        start, count = struct.unpack_from("<40xQ12xH", content)
        headers = struct.iter_unpack("<4xIQ8xQQII16x", content[start : start + 64 * count])
        self.sections = [_Section(*header) for header in headers]
        [table] = [section for section in self.sections if section.kind == _SYMBOLS]
        names = self.sections[table.link].offset
        self.symbols = [
            _Symbol(content[names + at : content.index(0, names + at)].decode(), section, offset)
            for at, section, offset in self._rows(table, "<I2xHQ8x")
        ]

    def relocations(self) -> Iterator[tuple[int, int, _Symbol, int]]:
        """Each has a place in the file, a kind, a symbol, and what to add to its address."""
        for table in (section for section in self.sections if section.kind == _RELOCATIONS):
            section = self.sections[table.applies_to]
            if section.flags & _LOADED and section.kind != _UNWINDING:
                for at, kind, symbol, addend in self._rows(table, "<QIIq"):
                    yield section.offset + at, kind, self.symbols[symbol], addend

    def _rows(self, table: _Section, layout: str) -> Iterator[tuple[Any, ...]]:
        return struct.iter_unpack(layout, self._content[table.offset : table.offset + table.size])


def kind_of(argument: Any) -> Layout | type:
    if isinstance(argument, Struct):
        return cast(Layout, argument._layout)
    kind = type(argument)
    if kind is int and not -(2**63) <= argument < 2**63:  # ctypes would cut it short
        return object
    return _NUMPY_TYPES.get(kind, kind)


def is_plain(kinds: Kinds) -> bool:
    """Whether they are structs, at least one, and numbers."""
    others = [kind for kind in kinds if not isinstance(kind, Layout)]
    return len(others) < len(kinds) and all(kind in _C_TYPES for kind in others)


class Code:
    """`content` is numpy's letter for the type of the result, and then the object file."""

    def __init__(self, content: bytes, kinds: Kinds):
        self._owner, self.address = load(content[1:], ENTRY)
        letter = chr(content[0])
        self._result: Any = np.ctypeslib.as_ctypes_type(int if letter == NO_RESULT else letter)
        places = ctypes.POINTER(self._result), ctypes.POINTER(ctypes.c_void_p)
        arguments = [_C_TYPES.get(kind, ctypes.c_void_p) for kind in kinds]
        self._function = ctypes.CFUNCTYPE(ctypes.c_int32, *places, *arguments)(self.address)
        self._has_result = letter != NO_RESULT

    def __call__(self, *args: Any) -> Any:
        result, exception = self._result(), ctypes.c_void_p()
        status = self._function(result, exception, *args)
        if status not in (_RETURNED, _RETURNED_NONE):
            raise _raised(exception.value)
        return result.value if self._has_result else None


def _raised(address: int | None) -> Any:
    import pickle

    if address is None:
        return RuntimeError("a kernel failed, and gave no reason")
    pickled, length = _EXCEPTION.unpack(ctypes.string_at(address, _EXCEPTION.size))
    kind, args, _ = pickle.loads(ctypes.string_at(pickled, length))
    return kind(*args)
