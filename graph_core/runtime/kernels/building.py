"""Optimising a kernel once, as a whole.

Left alone, numba optimises every function and makes machine code of it, and then does both again in each caller.
"""

import gc
from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler

_OBJECTS_A_COLLECTION = 500_000


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Part(_Library):
    """Only ever linked into a kernel, so it has no machine code and no address."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return _Unloaded(self._codegen)


class _Unloaded:
    """numba's code generator, for a library that it has not been given."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Whole(_Library):
    reshapes_loops = True

    def _optimize_final_module(self) -> None:
        # A part that nothing else can call sheds the arguments that it doesn't use, which are most of an array's.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = self.reshapes_loops
        tuning.slp_vectorization = False
        passes = binding.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class _Core(_Whole):
    reshapes_loops = False  # its loops are short, or in vectors already


class PartCompiler(compiler.Compiler):
    library: type = _Part

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # Compiling makes millions of objects, and looking through them for garbage takes an eighth of the time.
        thresholds = gc.get_threshold()
        gc.set_threshold(thresholds[0] and _OBJECTS_A_COLLECTION)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)


class StandaloneCompiler(PartCompiler):
    library = _Whole


class CoreCompiler(PartCompiler):
    library = _Core
