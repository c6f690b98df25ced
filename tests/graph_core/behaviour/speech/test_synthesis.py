import multiprocessing
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import graph_core as kt
from graph_core.behaviour.speech import VISEMES, Utterance, espeak, synthesise
from graph_core.behaviour.speech.phonemes import Span, shapes_of
from graph_core.behaviour.speech.synthesis import _spoken

LIPS = "Maybe my paper map pumps up a bumpy lamp. Bob, stop"


@pytest.fixture
def voiceless(monkeypatch):
    _spoken.cache_clear()
    monkeypatch.setattr(espeak, "installed", lambda: None)


def marked(text, **options):
    """Each | in the text is a marker, named by its number."""
    pieces = text.split("|")
    marks = {str(n): len("".join(pieces[: n + 1])) for n in range(len(pieces) - 1)}
    return synthesise("".join(pieces), marks, **options)


def lowest_peak(utterance, symbols, viseme, fps):
    """Over those phonemes, and over where the frames may fall."""
    chosen = [each for each in utterance.phonemes if each.text in symbols]
    return len(chosen), min(
        max(utterance.visemes(t)[viseme] for t in np.arange(start - 0.03 + shift / fps, max(end + 0.03, 0.09), 1 / fps))
        for _, start, end in chosen
        for shift in (0, 0.25, 0.5, 0.75)
    )


@pytest.mark.parametrize("fps", [60, 30])
def test_every_p_b_and_m_closes_the_lips(fps):
    assert lowest_peak(synthesise(LIPS), ("p", "b", "m"), "viseme_PBM", fps) == (19, pytest.approx(1, abs=0.1))


@pytest.mark.parametrize("seed", range(20))
def test_closures_survive_any_neighbours_and_weights_stay_in_range(seed):
    draw, phonemes, time = random.Random(seed), [], 0.0
    for symbol in ["m", *draw.choices(["p", "f", "a", "aʊ", "t", "i", "ʃ"], k=12), "f", "a", "b"]:
        phonemes.append(Span(symbol, time, time := time + draw.choice([0.02, 0.03, 0.08, 0.25])))
    utterance = Utterance("", time + 0.04, {}, (), tuple(phonemes))
    assert lowest_peak(utterance, ("p", "b", "m"), "viseme_PBM", 30)[1] >= 0.9
    assert lowest_peak(utterance, ("f",), "viseme_FV", 30)[1] >= 0.9
    curves = np.array([[*utterance.visemes(t).values()] for t in np.arange(-0.01, time + 0.06, 0.002)])
    assert curves.min() == 0 and curves.max() <= 1 and not curves[[0, -1]].any()
    assert np.abs(np.diff(curves, axis=0)).max() < 0.2
    assert (curves[:, VISEMES.index("viseme_open")] <= 1 - curves[:, :2].max(axis=1) + 1e-9).all()


def test_a_shape_runs_into_its_neighbour_over_the_smoothing_time():
    utterance = Utterance("", 2, {}, (), (Span("a", 0, 1), Span("i", 1, 2)))
    opened = [utterance.visemes(t)["viseme_open"] for t in (0.91, 0.955, 1, 1.09)]
    assert opened == pytest.approx([1, 0.75 + 1 / (2 * np.pi), 0.5, 0])


def test_the_lips_are_shut_in_the_silence_before_a_p():
    utterance = synthesise("a paper")
    _, start, _ = [each for each in utterance.phonemes if each.text == "p"][1]
    assert np.abs(utterance.sound.samples[round((start + 0.005) * 48000) :][:960]).max() < 400
    assert utterance.visemes(start + 0.025)["viseme_PBM"] > 0.9


@pytest.mark.parametrize(
    "symbols, shapes",
    [
        ("p B m", "PBM"),
        ("f V", "FV"),
        ("tʃ CH jh SH ʒ", "ShCh"),
        ("w R UW1 ɔ", "W"),
        ("IY0 ɛ", "wide"),
        ("AA1 ə", "open"),
        ("t Y j NG θ ç", "tTeeth"),
        ("AW1 aʊ", "open W"),
        ("sil SP", ""),
    ],
)
def test_ipa_and_arpabet_have_the_same_shapes(symbols, shapes):
    assert {" ".join(shapes_of(symbol)) for symbol in symbols.split()} == {shapes}


def test_markers_fall_on_their_words_also_after_a_stop_and_inside_a_run():
    utterance = marked("\n   |Cafe\N{COMBINING ACUTE ACCENT} of  |the\tsea|. |Moon |")
    starts = {each.text: each.start for each in utterance.phonemes}
    first, the, stop, moon, last = utterance.markers.values()
    assert (first, the, moon) == (starts["k"], starts["ð"], starts["m"])
    assert np.abs(utterance.sound.samples[round((stop + 0.03) * 48000) : round((moon - 0.03) * 48000)]).max() < 400
    assert moon - stop > 0.2 and last == pytest.approx(utterance.duration, abs=0.02)


@pytest.mark.parametrize("text", ['<break time="9s"/>', "[[m m m]]", "\x0180S a"])
def test_markup_and_codes_are_read_out_as_text(text):
    utterance = synthesise(text)
    assert sum(end - start for _, start, end in utterance.phonemes) > 0.4 * utterance.duration
    assert any(shapes_of(each.text)[-1] == "wide" for each in utterance.phonemes)  # as in "break", "em" and "eighty"


def test_the_script_chooses_the_language_and_a_voice_overrules_it():
    def sounds(text, voice=None):
        return "".join(each.text for each in synthesise(text, voice=voice).phonemes)

    assert sounds("мама")[::2] == "mm"
    assert sounds("ich", "de-AT")[-1] == "ç" and sounds("ich")[-1] != "ç"
    chinese = marked("你好|世界")
    assert 0.3 < chinese.markers["0"] / chinese.duration < 0.7 and chinese.duration < 1.5


@pytest.mark.parametrize("voice", ["xx", "../en", "en\0"])
def test_an_unknown_voice_is_refused(voice):
    with pytest.raises(kt.KinetreeError, match="no voice"):
        synthesise("Hello", voice=voice)


def test_too_long_a_text_is_refused():
    with pytest.raises(kt.KinetreeError, match="10,004 characters, over the limit of 10,000"):
        synthesise("word " * 2001)


def breathy(_=None):
    said = espeak.say("Hush, the show starts.", "en+whisper")
    return said.samples.tobytes(), said.events


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_speech_is_the_same_every_time_on_threads_and_after_a_fork():
    first = breathy()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(breathy, [0]) == [first]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(breathy, range(3))) == [first] * 3


def test_with_no_synthesiser_the_lips_move_from_the_text(voiceless):
    utterance = marked("The |map, |мир")
    assert [each.text for each in utterance.phonemes] == ["θ", "e", "m", "a", "p", "m", "i", "r"]
    assert utterance.markers == pytest.approx({"0": 0.16, "1": 0.56}) and utterance.duration == pytest.approx(0.8)
    assert utterance.sound is None and "pip install espeakng-loader" in utterance.warning
    assert lowest_peak(synthesise(LIPS), ("p", "b", "m"), "viseme_PBM", 30) == (19, pytest.approx(1, abs=0.1))


def test_a_broken_synthesiser_costs_only_the_voice(voiceless, monkeypatch, tmp_path):
    monkeypatch.setattr(espeak, "installed", lambda: (str(tmp_path / "gone.so"), None))
    utterance = synthesise("map")
    assert "espeak-ng failed" in utterance.warning and utterance.duration == pytest.approx(0.24)


@pytest.mark.parametrize("text", ["", " ... "])
def test_a_text_with_no_words_is_over_at_once(text):
    utterance = synthesise(text, {"a": 0})
    assert utterance.duration < 0.05 and utterance.markers == {"a": 0} and not any(utterance.visemes(0.001).values())
