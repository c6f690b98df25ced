"""Other realizers' test requests. The benchmark plays them; this only schedules them."""

from benchmarks import bml
from tests.graph_core.behaviour.bml.blocks import times


def test_each_gets_the_warnings_and_the_timing_that_it_should(data):
    actor, paths = bml.stage().characters["actor"], sorted((data / "bml").glob("*.xml"))
    assert paths
    for path in paths:
        found = actor.schedule(path)
        assert [each.type for each in found.warnings] == bml.WARNINGS.get(path.stem, []), path.name
        for rule in filter(None, bml.TIMINGS.get(path.stem, "").split(", ")):
            assert bml.holds(rule, times(found)), (path.name, rule)
