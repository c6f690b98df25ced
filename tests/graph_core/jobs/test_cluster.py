"""A real Dask cluster of separate processes, on this machine alone. The tests run in order, and wear it down."""

import gc
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import graph_core as kt
from graph_core.audit.auditing import Options, audit
from graph_core.audit.report import as_json
from graph_core.datasets import shards
from graph_core.jobs import cluster as dask_crew
from graph_core.jobs.crews import crew_for
from graph_core.jobs.parcels import unwrap, wrap
from tests.app.cli.commands import kinetree, slide_graph
from tests.graph_core.audit.faults import gaits
from tests.graph_core.datasets.test_baking import contents


@pytest.fixture(scope="module")
def members(tmp_path_factory):
    """Starts a scheduler, or a worker of the one at an address, and gives its process."""
    started, home = [], tmp_path_factory.mktemp("cluster")

    def start(*address):
        command = [sys.executable, "-P", str(Path(__file__).with_name("member.py")), *address]
        settings = os.environ | {"TMPDIR": str(home), "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}
        started.append(subprocess.Popen(command, cwd=home, env=settings, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def cluster(members):
    address = members().stdout.readline().strip()
    workers = [members(address) for _ in range(2)]
    assert all(worker.stdout.readline().startswith("tcp://127.0.0.1:") for worker in workers)
    return address, workers


def test_a_dataset_has_the_same_bytes_from_workers_that_lack_its_files(capsys, monkeypatch, tmp_path, cluster):
    monkeypatch.setattr(shards, "_MOST_SAMPLES", 3)
    (tmp_path / "mine").mkdir()
    arguments = "bake", slide_graph(tmp_path / "mine"), "--count", 16, "--seconds", 1, "--set", "pace=0.7"
    assert kinetree(capsys, *arguments, "-o", tmp_path / "here")[0] == 0

    def wrap_and_remove(graph):
        parcel = wrap(graph)
        shutil.rmtree(tmp_path / "mine")
        return parcel

    monkeypatch.setattr(dask_crew, "wrap", wrap_and_remove)
    assert kinetree(capsys, *arguments, "-o", tmp_path / "there", "--scheduler", cluster[0])[0] == 0
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


@pytest.mark.parametrize("error", [OSError("no space left"), TimeoutError("no space left")])
def test_what_the_system_refuses_a_worker_is_not_taken_for_a_lost_connection(tmp_path, cluster, error):
    def work(graph, error):
        raise error

    with crew_for(kt.load(slide_graph(tmp_path)), cluster[0]) as crew, pytest.raises(kt.KinetreeError) as raised:
        list(crew(work, [error]))
    assert str(raised.value) == "on a worker: no space left"


def test_a_worker_keeps_a_graphs_files_for_as_long_as_a_task_has_the_graph(tmp_path):
    extras = ({f"unused_{number}": {"type": "clip", "asset": "slide"}} for number in range(4))
    first, *_ = (unwrap(wrap(kt.load(slide_graph(tmp_path, **nodes)))) for nodes in extras)
    folder = first._document.folder
    assert list(folder.rglob("*.bvh"))
    del first
    gc.collect()
    assert not folder.exists()


def test_an_audit_gives_the_same_report_though_a_worker_is_killed_in_the_middle(monkeypatch, cluster):
    monkeypatch.setattr("graph_core.audit.auditing._JOINTS_AT_ONCE", 600)
    (address, workers), graph, options = cluster, gaits(sync="none"), Options(100, 1)

    def kill_one(doing, share):
        if 0 < share < 0.5:
            workers[0].kill()

    there = as_json(audit(graph, options, address, kill_one))
    assert workers[0].poll() is not None
    assert there == as_json(audit(graph, options))
    assert there["findings"][0]["cause"] == "unsynced"


def test_a_cluster_with_no_worker_left_is_reported(monkeypatch, cluster):
    monkeypatch.setattr(dask_crew, "WITHOUT_WORKERS", 0.2)
    monkeypatch.setattr(dask_crew, "_GLANCE", 0.1)
    for worker in cluster[1]:
        worker.kill()
    with pytest.raises(kt.KinetreeError, match="has had no worker"):
        audit(gaits(), Options(4), cluster[0])


def test_a_lost_scheduler_is_reported(monkeypatch, members):
    monkeypatch.setattr(dask_crew, "CONNECTING", 0.5)
    scheduler = members()
    address = scheduler.stdout.readline().strip()
    with (
        pytest.raises(kt.KinetreeError, match="connection to the scheduler was lost"),
        crew_for(gaits(), address) as crew,
    ):
        scheduler.kill()
        list(crew(print, range(3)))


def test_an_address_that_does_not_answer_is_reported_before_anything_is_written(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(dask_crew, "CONNECTING", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        arguments = "-o", tmp_path / "out", "--count", 1, "--scheduler", address
        status, _, errors = kinetree(capsys, "bake", slide_graph(tmp_path), *arguments)
    assert (status, errors.count("\n"), (tmp_path / "out").exists()) == (1, 1, False)
    assert errors.startswith(f"{address}: no Dask scheduler answers")


def test_without_dask_the_extra_is_named(capsys, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "graph_core.jobs.cluster")
    status, _, errors = kinetree(capsys, "audit", slide_graph(tmp_path), "--scheduler", "")
    assert status == 1
    assert "pip install distributed" in errors
