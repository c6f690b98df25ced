"""A guess at phonemes from spelling, which is enough to move the lips. Its rules are English's, where it has any."""

import re
import unicodedata

from graph_core.behaviour.speech.phonemes import Span, spread
from graph_core.behaviour.speech.text import Word, script_of

PHONEME_SECONDS = 0.08

# Tried in this order at each letter. Any other letter stands for itself.
_RULES = {
    r"^k(?=n)|^w(?=r)|^p(?=[ns])|(?<=m)[bn]$|(?<=[aeiou])gh|(?<=\w[aeiou][^aeiou])e$|(?<=[aeiou][^aeiou]{2})e$": "",
    r"t?ch": "tʃ",
    r"sh|(?<=\w)[st]i(?=on)": "ʃ",
    r"ph": "f",
    r"th": "θ",
    r"wh": "w",
    r"ng": "ŋ",
    r"qu": "k w",
    r"x": "k s",
    r"c(?=[eiy])": "s",
    r"ck?|q": "k",
    r"j": "dʒ",
    r"ee|ea|ie|(?<=\w)y": "i",
    r"y": "j",
    r"oo|ew": "u",
    r"o[uw]": "aʊ",
    r"a[iy]": "ei",
    r"a[uw]|oa": "ɔ",
}
_RULE = re.compile("|".join(f"({pattern})" for pattern in _RULES) + r"|(?P<letter>[a-z])(?P=letter)?")
_SOUNDS = list(_RULES.values())
_DIGITS = ("zero", "wan", "too", "three", "for", "fiv", "six", "seven", "ayt", "nin")
_PAUSES = ((re.compile("[.!?…。\uff01\uff1f؟।]"), 4), (re.compile("[,;:—\u2013、\uff0c\uff1b،]"), 2))  # in phonemes
_NAMED_BY_SOUND = ("GREEK", "ARABIC", "HEBREW", "ARMENIAN", "GEORGIAN", "THAI")  # as in BETA and MEEM


def sounds_of(word: str) -> list[str]:
    """In IPA."""
    letters = "".join(map(_romanised, unicodedata.normalize("NFKD", word).casefold()))
    found = (match["letter"] or _SOUNDS[(match.lastindex or 1) - 1] for match in _RULE.finditer(letters))
    return " ".join(found).split()


def estimate(text: str, words: list[Word]) -> tuple[list[Span], list[Span]]:
    """The times of the words, and the phonemes, at an even pace with pauses at punctuation."""
    said, phonemes, count = [], [], 0
    for before, word in zip([None, *words], words, strict=False):
        between = text[before.last : word.first] if before else ""
        count += next((length for mark, length in _PAUSES if mark.search(between)), 0)
        sounds = sounds_of(word.text)
        said.append(Span(word.text, count * PHONEME_SECONDS, (count + len(sounds)) * PHONEME_SECONDS))
        phonemes += spread(sounds, said[-1].start, said[-1].end)
        count += len(sounds)
    return said, phonemes


def _romanised(character: str) -> str:
    """Unicode's names for letters say how they sound, as in CYRILLIC SMALL LETTER EM and HIRAGANA LETTER PA."""
    if character.isdecimal():
        return _DIGITS[int(character)]
    if character.isascii() or not character.isalnum():
        return character
    script, name = script_of(character), unicodedata.name(character, "").partition(" WITH ")[0].lower()
    sound = name.rpartition(" ")[2]
    if script in _NAMED_BY_SOUND:
        return sound[:2] if sound[1:2] == "h" else sound[:1]
    if script == "CYRILLIC":
        return re.sub(r"^e(?=\w)|(?<=[^iy])[ea]$|^sign$", "", sound)
    if script == "HANGUL":
        return sound[:1] if "jungseong" not in name else sound
    return sound if sound.isalpha() and len(sound) <= 3 else "ta"
