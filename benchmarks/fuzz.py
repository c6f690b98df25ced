"""Damaged files of every kind that Kinetree parses: python -m benchmarks.fuzz [COUNT [FIRST [KIND ...]]]

Each has to be refused with a KinetreeError or give finite results, with no warning from NumPy, in 10 s of CPU time.
A file that doesn't is kept in out/fuzz.
"""

import faulthandler
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.sturdiness.samples import SAMPLES, is_accepted

SLOWEST = 10  # seconds
KEPT = Path("out/fuzz")


def _too_slow(*_: object) -> None:
    raise TimeoutError(f"over {SLOWEST} s")


def fuzz(kind: str, seeds: range, folder: Path) -> int:
    sample, accepted, places, began = SAMPLES[kind], 0, [], time.process_time()
    contents, path = sample.contents(folder), folder / sample.name
    for content in contents:  # so that no kernel is compiled against the clock
        path.write_bytes(content)
        sample.use(path)
    for seed in seeds:
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOWEST)
        try:
            accepted += is_accepted(sample, contents, path, seed)
        except Exception as error:
            frames = [
                each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename
            ]
            places.append(" < ".join(f"{Path(each.filename).name}:{each.lineno}" for each in frames[:-4:-1]))
            if places.count(places[-1]) == 1:
                KEPT.mkdir(parents=True, exist_ok=True)
                (KEPT / f"{seed}-{path.name}").write_bytes(path.read_bytes())
                print(f"{kind} {seed}: {error!r:.400} at {places[-1]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    seconds = time.process_time() - began
    print(f"{kind}: {len(seeds):,} files, {accepted:,} accepted, {len(places)} failed, {seconds:.0f} s", flush=True)
    return len(places)


def main(count: str = "1000", first: str = "0", *kinds: str) -> None:
    faulthandler.enable()
    signal.signal(signal.SIGVTALRM, _too_slow)
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(int(first), int(first) + int(count))
        sys.exit(sum(fuzz(kind, seeds, Path(folder)) for kind in kinds or SAMPLES) > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
