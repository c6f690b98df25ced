"""A few damaged files of each kind; benchmarks/fuzz.py tries many."""

import json

import pytest

import graph_core as kt
from tests.sturdiness.samples import SAMPLES, is_accepted

COUNTS = {"graph": 20, "scene": 8, "rules": 8, "bml": 20, "timings": 15, "textgrid": 15, "replay": 30}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_file_is_refused_or_gives_finite_results(kind, tmp_path):
    sample = SAMPLES[kind]
    contents, path = sample.contents(tmp_path), tmp_path / sample.name
    contents = [each for each in contents if b'"blend_2d"' in each] if kind == "graph" else contents
    assert any([is_accepted(sample, contents, path, seed) for seed in range(COUNTS.get(kind, 60))])  # noqa: C419


def test_half_of_a_character_in_a_key_is_refused(tmp_path):
    sample = SAMPLES["replay"]
    (tmp_path / sample.name).write_text(json.dumps(json.loads(sample.contents(tmp_path)[0]) | {"\ud800": 0}))
    with pytest.raises(kt.KinetreeError, match=r"replay.json: the text '\\ud800' holds half of a character"):
        sample.use(tmp_path / sample.name)
