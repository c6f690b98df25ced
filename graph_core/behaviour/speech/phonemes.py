"""Timed stretches of speech, and the shape of the mouth for each phoneme, written in IPA or ARPAbet."""

# ruff: noqa: RUF001 (IPA has letters that look like others)

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# In IPA. Any other letter is a consonant of the tongue.
_SHAPES = {
    "PBM": "pbmɓ",
    "FV": "fvɱʋɸβ",
    "ShCh": "ʃʒʧʤɕʑʂʐ",
    "W": "wʍɥrɹɻɚɝuʊoɔɒyʏøœɶʉɵ",
    "wide": "iɪeɛæɨᵻ",
    "open": "aɑɐəʌɜɘɞɤɯ",
}
_SHAPE_OF = {letter: shape for shape, letters in _SHAPES.items() for letter in letters}
_ARPABET = dict(
    pair.split(":")
    for pair in (
        *("AA:ɑ", "AE:æ", "AH:ʌ", "AO:ɔ", "AW:aʊ", "AX:ə", "AXR:ɚ", "AY:aɪ", "EH:ɛ", "ER:ɝ", "EY:eɪ", "IH:ɪ", "IX:ɨ"),
        *("IY:i", "OW:oʊ", "OY:ɔɪ", "UH:ʊ", "UW:u", "UX:ʉ", "CH:tʃ", "DH:ð", "DX:ɾ", "HH:h", "JH:dʒ", "NG:ŋ", "SH:ʃ"),
        *("TH:θ", "Y:j", "ZH:ʒ", "EL:l", "EM:m", "EN:n"),
    )
)
_SILENCES = {"sil", "sp", "spn", "pau", "<eps>", "<sil>", "<p:>", "h#"}


class Span(NamedTuple):
    """A word or a phoneme, in seconds from the start of the speech."""

    text: str
    start: float
    end: float


def is_silence(symbol: str) -> bool:
    return not symbol.strip() or symbol.strip().lower() in _SILENCES


@lru_cache(maxsize=1024)
def shapes_of(symbol: str) -> tuple[str, ...]:
    """The visemes that a phoneme goes through: two for a diphthong, and none for a pause."""
    if is_silence(symbol):
        return ()
    bare = re.sub(r"\d+$", "", symbol.strip())  # ARPAbet's stress
    letters = unicodedata.normalize("NFD", _ARPABET.get(bare.upper() if len(bare) > 1 else bare, bare.lower()))
    shapes = [_SHAPE_OF.get(each, "tTeeth") for each in letters if unicodedata.category(each) in ("Ll", "Lo")]
    return ("ShCh",) if "ShCh" in shapes else tuple(dict.fromkeys(shapes))


def spread(symbols: Sequence[str], start: float, end: float) -> list[Span]:
    """Each with an equal share of the time."""
    each = (end - start) / max(len(symbols), 1)
    return [Span(symbol, start + n * each, start + (n + 1) * each) for n, symbol in enumerate(symbols)]
