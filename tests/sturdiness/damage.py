"""Seeded damage to a file: to its JSON, its words or its bytes."""

import copy
import json
import re

NUMBERS = [0, -1, 1, 2, 0.5, -0.0, 1e-9, 1e-300, 5e-324, 1e3, 99_999, 1e9, -1e9, 1e308, 2**31, 2**64, 10**400]
NUMBERS += [float("nan"), float("inf")]
TEXTS = [
    "",
    " ",
    "*",
    "/",
    "a/b",
    "..",
    "\0",
    "\ud800",
    "名前",
    "İ",
    "²",
    "٣",
    "{}",
    "%s",
    "x" * 5000,
    "builtin:",
    "nan",
]
OTHERS = [None, True, False, [], {}, [[]], [None], {"": {}}, [0, 0], [0, 0, 0], [0, 0, 0, 0], [1e9, 1e9, 1e9]]
_WORD = re.compile(r"-?\d+\.?\d*|\w+|\s+|.", re.DOTALL)


def damaged(content, rng):
    """One to three faults. JSON mostly stays JSON, and XML XML, so that the damage gets past the first check."""
    if rng.random() < 0.1:
        return _in_bytes(content, rng)
    text = content.decode()
    is_json, is_xml = text.startswith("{") and rng.random() < 0.85, text.startswith("<") and rng.random() < 0.85
    for _ in range(rng.choice([1, 1, 2, 3])):
        text = (_in_json if is_json else _in_xml if is_xml else _in_words)(text, rng)
    return text.encode(errors="surrogatepass")


def _in_bytes(content, rng):
    at, length = rng.randrange(len(content)), rng.choice([1, 1, 4, 100, len(content)])
    return content[:at] + rng.choice([b"", b"\0" * length, rng.randbytes(min(length, 4))]) + content[at + length :]


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value))[:6] if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def _in_json(text, rng):
    data = json.loads(text)
    places = list(_places(data))
    if not places:
        return text
    (holder, key), (other, its_key) = rng.choice(places), rng.choice(places)
    alike = [each[name] for each, name in places if type(each[name]) is type(holder[key])]
    match rng.randrange(8):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[rng.choice([str(its_key), rng.choice(TEXTS)])] = copy.deepcopy(other[its_key])
        case 1:
            holder.insert(key, holder[key])
        case 2:
            holder[key] = rng.choice(NUMBERS + TEXTS + OTHERS)
        case 3 | 4:
            holder[key] = copy.deepcopy(rng.choice(alike))
        case _:
            holder[key] = rng.choice({int: NUMBERS, float: NUMBERS, str: TEXTS}.get(type(holder[key]), OTHERS))
    return json.dumps(data)


def _in_xml(text, rng):
    lines = text.splitlines(keepends=True)
    if rng.random() < 0.2:
        at = rng.randrange(len(lines))
        lines[at : at + 1] = rng.choice([[], [lines[at]] * 2, [rng.choice(lines)]])
        return "".join(lines)
    pieces = re.split(r'( [\w:-]+="[^"]*")', text)
    if len(pieces) == 1:
        return text
    at, other = rng.randrange(1, len(pieces), 2), rng.choice(pieces[1::2])
    name, value, _ = pieces[at].split('"')
    number = str(rng.choice(NUMBERS))
    values = [other.split('"')[1], rng.choice(TEXTS), number, f"{value} + {number}", _in_words(value or " ", rng)]
    pieces[at] = rng.choice(["", pieces[at] + other, *(f'{name}"{each}"' for each in values)])
    return "".join(pieces)


def _in_words(text, rng):
    words = _WORD.findall(text) or [""]
    at = rng.choice([index for index, word in enumerate(words) if not word.isspace()] or [0])
    if words[at][-1:].isdigit() and rng.random() < 0.7:
        words[at] = str(rng.choice(NUMBERS))
    else:
        words[at] = rng.choice(["", rng.choice(words), rng.choice(words), rng.choice(TEXTS), f"{words[at]} " * 2000])
    return "".join(words)
