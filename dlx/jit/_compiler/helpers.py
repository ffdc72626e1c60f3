"""Helpers that cost little to compile, so that a kernel may be made of many small steps.

numba would optimise each one and make machine code of it, then do both again in every caller, and
all that once more for each literal that the helper is given.
"""

from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from numba.core import codegen, compiler, event, registry, types

from dlx.jit import _functions
from dlx.jit._compiler.llvm import Primitive
from dlx.jit._functions import Routine

OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}

_helpers = WeakKeyDictionary[Routine, "Helper"]()


def helper_for(routine: Routine) -> "Helper":
    if routine not in _helpers:
        _helpers[routine] = Helper(routine)
    return _helpers[routine]


class Helper(registry.CPUDispatcher):  # type: ignore[misc]
    """It makes LLVM code that is not optimised, and is for no CPU in particular."""

    def __init__(self, routine: Routine):
        options = {**OPTIONS, "no_cpython_wrapper": True, **routine.options}
        super().__init__(routine.py_func, targetoptions=options, pipeline_class=_Compiler)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        if self.py_func.__annotations__:  # or else it may need a literal, to index a tuple
            args = tuple(map(types.unliteral, args))
        return super().get_call_template(args, keywords)

    def add_overload(self, result: Any) -> None:
        result = result._replace(entry_point=object())  # only a key: there is no machine code
        self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        self.overloads[tuple(result.signature.args)] = result


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        self.state.typingctx = _Typing(self.state.typingctx)
        return super().compile_extra(function)


class _Typing:
    """numba's typing context, which would try every template for `+` at every `+`, many times."""

    _signatures: ClassVar[dict[Any, Any]] = {}

    def __init__(self, context: Any):
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        is_scalar = all(isinstance(each, types.Number | types.Boolean | Primitive) for each in args)
        if keywords or not is_scalar or isinstance(function, types.Dispatcher):
            return self._context.resolve_function_type(function, args, keywords)
        if not self._signatures.get(key := (function, *args)):
            self._signatures[key] = self._context.resolve_function_type(function, args, {})
        return self._signatures[key]


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _BetweenPasses(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        _functions.check()

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:run_pass", _BetweenPasses())
