"""Each stated limit, under a cap on memory and time: python -m benchmarks.limits [WORD ...]

Each job runs in a forked process: at ten times its usual size, at the limit, and one past it, where it has to be
refused. Times are CPU time without writing the input. Memory is the peak of the whole process. Both count the
process that reads FBX, which has the same caps. It needs Linux.
"""

import contextlib
import multiprocessing
import resource
import sys
import tempfile
from multiprocessing.connection import Connection

import graph_core as kt
from benchmarks import limit_bulk, limit_cases
from benchmarks.limit_cases import Case, ruled

CASES = limit_cases.CASES + limit_bulk.CASES
MOST_BYTES = 4 << 30  # of data
MOST_SECONDS = 60
MOST_TO_REFUSE = 5  # seconds


def _used() -> tuple[float, float]:
    """Seconds and MB."""
    both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(each.ru_utime + each.ru_stime for each in both), max(each.ru_maxrss for each in both) / 1024


def _capped(case: Case, size: int, sender: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        job, refusal = case.job(size), ""
        began, _ = _used()
        try:
            job()
        except kt.KinetreeError as error:
            refusal = str(error).partition("\n")[0]
        ended, megabytes = _used()
        sender.send((refusal, ended - began, megabytes))


def attempt(case: Case, size: int) -> tuple[str, bool]:
    """What happened, and whether that is as it should be."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_capped, args=(case, size, sender))
    child.start()
    child.join()
    if not receiver.poll():
        return f"ended with status {child.exitcode}", False
    refusal, seconds, megabytes = receiver.recv()
    if refusal:
        due = (size > case.limit and seconds < MOST_TO_REFUSE) if case.fits else size >= case.limit
        return f"refused in {seconds:.2f} s: {refusal:.150}", due
    return f"{seconds:.2f} s, {megabytes:,.0f} MB", size <= case.limit


def main(words: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        ruled("if t0 near *me then move_to near t1")()  # the kernels are loaded once, for all
    missed = 0
    for case in [case for case in CASES if not words or any(word in case.what for word in words)]:
        print(case.what, flush=True)
        for size in (case.large, case.limit, case.limit + 1):
            told, sound = attempt(case, size)
            missed += not sound
            print(f"  {size:>10,}  {told}{'' if sound else '  MISSED'}", flush=True)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main(sys.argv[1:])
