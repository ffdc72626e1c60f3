"""Putting an object file into memory.

LLVM can do it anywhere, but importing it takes 30 ms. On x86-64 a kernel refers to everything by
its whole address, so there it is enough to copy the file and write those addresses in.
"""

import ctypes
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

_ELF_64, _X86_64 = b"\x7fELF\x02\x01", b"\x3e\x00"
_SYMBOLS, _RELOCATIONS, _UNWINDING = 2, 4, 0x70000001  # types of section
_WRITABLE, _LOADED = 1, 2  # flags of a section
_WHOLE_ADDRESS = 1  # R_X86_64_64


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
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        jit=True
    )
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
