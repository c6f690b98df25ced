import os
import shutil
import subprocess
import sys
import types

import numba
import pytest
from typer.testing import CliRunner

import graph_core as kt
from app.cli import app
from graph_core import caches
from graph_core.document.files import builtin_graphs
from graph_core.errors import KinetreeError
from graph_core.jobs import warming
from graph_core.runtime.kernels import jit
from graph_core.runtime.program import InPython
from graph_core.runtime.warming import cache_folder
from tests.app.cli.commands import slide_graph

SLIDE = """
from tests import rigs
actor = rigs.character([rigs.motion("still")], {"slide": {"type": "slide", "pose": rigs.wire("still"), "speed": 2}})
actor.step(0.5)
print(round(actor.position[2], 6))
"""


@pytest.fixture
def homes(tmp_path, monkeypatch):
    monkeypatch.setenv(caches.VARIABLE, "")
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python"))
    monkeypatch.setattr(caches.platformdirs, "user_cache_path", lambda name: tmp_path / "user")
    return tmp_path / "python/var/cache/kinetree", tmp_path / "user"


def test_what_the_installation_has_is_used_and_the_rest_goes_to_the_user(homes):
    shared, own = homes
    (shared / "warmed").mkdir(parents=True)
    assert [caches.cache("warmed"), caches.cache("warmed/more")] == [shared / "warmed", own / "warmed/more"]
    assert (own / "warmed/more").is_dir()


def test_warming_fills_the_installation_or_else_the_users_cache(homes, tmp_path, monkeypatch):
    assert warming.choose_home() == homes[0] and caches.homes() == [homes[0]]
    monkeypatch.setenv(caches.VARIABLE, "")
    (tmp_path / "file").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "file"))
    assert warming.choose_home() == homes[1]
    monkeypatch.setenv(caches.VARIABLE, str(tmp_path / "file"))
    with pytest.raises(KinetreeError, match="file: can't write here; set KINETREE_CACHE"):
        warming.choose_home()


def test_the_command_runs_each_task_and_counts_them(homes, monkeypatch):
    done = []
    monkeypatch.setattr(warming, "tasks", lambda: [(name, lambda name=name: done.append(name)) for name in "ab"])
    result = CliRunner().invoke(app, ["warm"])
    assert (result.exit_code, done) == (0, ["a", "b"])
    assert f"Filling {homes[0]}" in result.output and "[1/2] a\n[2/2] b\n" in result.output


def test_the_kernels_of_every_built_in_graph_are_among_those_warmed():
    stages = [stage for name in builtin_graphs() for stage in kt.load(name)._runnable().program.stages.values()]
    used = {hook for stage in stages for hook in stage.hooks if hook and not isinstance(hook, InPython)}
    assert len(used) > 15 and used <= set(warming.stage_kernels())


def test_a_read_only_copy_of_the_cache_spares_a_new_process_all_compiling(tmp_path):
    subprocess.run([sys.executable, "-c", SLIDE], check=True, capture_output=True)
    copy = shutil.copytree(cache_folder(), tmp_path / cache_folder().name)
    paths = [copy, *copy.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    command = [sys.executable, "-c", f"import numba.core.compiler as c; c.compile_extra = None\n{SLIDE}"]
    run = subprocess.run(command, env=os.environ | {caches.VARIABLE: str(tmp_path)}, capture_output=True, text=True)
    for path in paths:
        path.chmod(0o755)
    assert (run.stdout, run.stderr) == ("1.0\n", "")


def test_a_kept_kernel_that_is_cut_short_is_compiled_again(tmp_path):
    def doubled():
        return jit._cached(numba.njit(_double), tmp_path)(2)

    assert doubled() == 4
    sizes = {file: file.stat().st_size for file in tmp_path.iterdir()}
    assert len(sizes) == 2
    for file in sizes:
        file.write_bytes(file.read_bytes()[:50])
        assert doubled() == 4 and file.stat().st_size > 50


def _double(number):
    return 2 * number


def test_a_kept_kernel_is_compiled_again_when_a_constant_that_it_takes_from_elsewhere_changes(tmp_path, monkeypatch):
    def scaled(gain):
        monkeypatch.setattr(_elsewhere, "GAIN", gain, raising=False)
        monkeypatch.setitem(globals(), "_callee", numba.njit(_scale))
        kernel = jit._cached(numba.njit(_call), tmp_path)
        return kernel(2), sum(kernel.stats.cache_hits.values())

    assert [scaled(3), scaled(3), scaled(5)] == [(6, 0), (6, 1), (10, 0)]


def test_with_numba_switched_off_that_is_the_message(tmp_path):
    command = [sys.executable, "-m", "kinetree", "bake", slide_graph(tmp_path), "-o", tmp_path / "out.npz"]
    command += ["--seconds", "1", "--fps", "1"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("NUMBA_DISABLE_JIT is set")


_elsewhere, _callee = types.ModuleType("elsewhere"), None


def _scale(number):
    return _elsewhere.GAIN * number


def _call(number):
    return _callee(number)
