import subprocess
import sys
from random import Random

import pytest

from graph_core.world.vague import (
    RuleError,
    Thing,
    Things,
    completions,
    evaluate,
    membership,
    missing_names,
    parse_place,
    parse_rules,
    parse_sound_rules,
    spans,
)
from tests.graph_core.world.vague.gallery import AVATAR, BOX, GUIDE_RULES, ME


def meaning(text):
    rules = parse_rules(text).rules
    return [(r.label, r.effector, r.place.names, r.condition.code.tolist(), r.place.code.tolist()) for r in rules]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GUIDE_RULES.replace("\n", "\r\n"),
        GUIDE_RULES.replace("\n", " # if “then\r"),
        GUIDE_RULES.replace(" ", "\t"),
        GUIDE_RULES.replace(" ", "\u00a0").replace(":", "\uff1a"),
        GUIDE_RULES.replace("“", '"').replace("”", '"'),
        GUIDE_RULES.replace("”", "“").replace(" “", " „"),
        GUIDE_RULES.replace("“", "").replace("”", ""),
        GUIDE_RULES.upper().replace("EXHIBIT", "exhibit").replace("AVATAR", "avatar"),
        GUIDE_RULES.replace("1:", "").replace("2:", "").replace("3:", "").replace("\n", " "),
    ],
)
def test_rules_mean_the_same_however_they_are_typed(text):
    assert meaning(text) == meaning(GUIDE_RULES)


@pytest.mark.parametrize("name", ["стол", "展示品", "मेज़", "cafe\u0301", "Cube.001", "door-2", "nearby", "2nd", "🗿"])
def test_a_word_in_any_script_is_a_name(name):
    assert membership(parse_place(f"near {name}"), [[2, 0]], Things([Thing(1, name)]))[0] == 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if a neer b", 'line 1, column 6: expected a relation such as "near", "not" or "very", found "neer"; did you'),
        ("\ufeffif near a then face near a", 'line 1, column 4: expected a subject before "near"'),
        ("if a near b\r\n\tthen go near a", 'line 2, column 7: expected "move_to", "look_at", "face" or "point_at"'),
        ("if a near b then face (near a\n", 'line 1, column 30: expected "and", "or" or ")", found the end'),
        ('if a near "b\nthen face near "a"', "line 1, column 11: expected a closing quote"),
        ("if a d_behind b then face near a", 'line 1, column 17: expected "asb", found "then"'),
        ("1 if a near b then face near a", 'line 1, column 3: expected ":"'),
        ("if a near face then", "put it in quotes"),
        ("if big table near b", "a name of several words needs quotes"),
        ("if a near \x00", 'found "\\x00"'),
        ("if a near b then face " + "(" * 9000 + "near a" + ")" * 9000, "column 73: brackets"),
        ("if a " + "not " * 9000 + "near b then face near a", "nested at most 50 deep"),
        ("if a near b then face near a" + " or near a" * 200, "at most 200 relations"),
        ("if a near b then face near a\n" * 501, "line 501, column 1: there may be at most 500 rules"),
        (" " * 10**7, "at most 100,000 characters"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_error_says_where_and_what_was_expected(text, message):
    with pytest.raises(RuleError) as caught:
        parse_rules(text)
    assert message in str(caught.value)


def test_a_bad_rule_leaves_its_neighbours_working():
    text = GUIDE_RULES.replace("move_to left_of *me", "move_to left_of")
    rules = parse_sound_rules(text)
    assert [(rule.label, rule.line) for rule in rules.rules] == [("1", 1), ("3", 5)]
    assert text[rules.rules[0].start : rules.rules[0].end].endswith("move_to right_of *me")
    assert [(error.line, error.column) for error in rules.errors] == [(4, 24)]


def test_a_name_that_is_not_in_the_scene_is_reported_once_with_its_place():
    errors = missing_names(parse_rules(GUIDE_RULES), ["Exhibit", "avatar"])
    assert list(map(str, errors)) == ['line 5, column 7: no object "exhibit"; did you mean "Exhibit"?']


def test_spans_give_each_word_a_role():
    text = '1: IF "a b" not near *me ? # why'
    assert [f"{text[start:end]}={role}" for start, end, role in spans(text)] == [
        *("1=number", ":=punctuation", "IF=keyword", '"a b"=name', "not=operator", "near=relation"),
        *("*me=pronoun", "?=error", "# why=comment"),
    ]


@pytest.mark.parametrize(
    ("typed", "replaced", "expected"),
    [
        ("|", "", ["if"]),
        ("if |", "", ["*me", "nearest", "not", "very", "(", '"big table"', '"face"', "table"]),
        ("if table N|", "N", ["near", "not"]),
        ("if table near ta|xx then", "taxx", ["table"]),
        ('if table near "bi| then', '"bi', ['"big table"']),
        ("if table near m|", "m", ["*me"]),
        ("if table d_behind *me |", "", ["asb"]),
        ("if (table near *me)|", "", ["and", "or", "then"]),
        ("if oops\nif table near *me then |", "", ["move_to", "look_at", "face", "point_at"]),
        ("if # ta|", "", []),
    ],
)
def test_completion_offers_what_may_come_next(typed, replaced, expected):
    text = typed.replace("|", "")
    start, end, words = completions(text, typed.index("|"), ["table", "big table", "face", 'say "no"'])
    assert (text[start:end], words) == (replaced, expected)


def test_mangled_rules_are_run_or_refused_with_a_place():
    random, things, run = Random(3), Things([BOX, AVATAR]), 0
    pieces = GUIDE_RULES.split()
    extras = [*pieces, *'()#"*:\n\r\x00\ud800²٣', "between", "or", "9" * 5000]
    for _ in range(600):
        mangled = list(pieces)
        for _ in range(random.randint(1, 4)):
            at = random.randrange(len(mangled))
            mangled[at : at + random.randint(0, 2)] = random.sample(extras, random.randint(0, 2))
        text = " ".join(mangled)
        rules = parse_sound_rules(text)
        assert all(0 <= error.start <= error.end <= len(text) and str(error).encode() for error in rules.errors)
        result = evaluate(rules, things, ME._replace(centre=(1.5, -2)))
        assert all(0 <= truth <= 1 for truth in result.truths)
        assert all(abs(number) < 20 for order in result.orders.values() for number in order.target)
        cursor = random.randint(0, len(text))
        assert completions(text, cursor).start <= cursor
        run += bool(result.orders)
    assert run > 100


def test_rules_written_by_completion_alone_are_sound():
    random = Random(4)
    for _ in range(15):
        text, words = "", []
        while not (text and "if" in words):
            text += f"{random.choice(words or ['if'])} "
            words = completions(text, len(text), ["a", "b c"]).words
            assert words, text
        assert len(parse_rules(text).rules) == 1


def test_checking_rules_does_not_load_numba():
    code = "import sys, graph_core.world.vague as v; v.parse_place('near a'); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
