"""Reading and writing graph files, and the JSON that scene files share with them."""

import functools
import json
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graph_core.document.document import BUILTIN, FORMAT, TOP_KEYS, Document, Json, rewrite_names
from graph_core.document.fields import Kind
from graph_core.document.spelling import respell
from graph_core.errors import KinetreeError, unknown
from graph_core.storage import MEGABYTE, file_version, read_file, replacing

LARGEST_FILE = 64 * MEGABYTE
DEEPEST_NESTING = 128
BUILTIN_FOLDER = Path(__file__).parents[1] / "graphs"
SCENES_FOLDER = BUILTIN_FOLDER.with_name("scenes")
STAGES = BUILTIN + "stack/"

_LINE_WIDTH = 120
_IS_A_SCENE = 'this is not a Kinetree graph but a scene ("kinetree.scene"); a program opens it with load_scene'
_SECTIONS = {"assets", "variables", "nodes", "layout", "comments", "controls", "objects", "regions", "characters"}
_SECTIONS |= {"types"}
_CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


@functools.cache
def builtin_graphs() -> dict[str, Path]:
    """The graphs that ship with Kinetree, by the name that opens them: whole ones, then the humanoid's stages."""
    paths = [*sorted(BUILTIN_FOLDER.glob("*.json")), *sorted(BUILTIN_FOLDER.glob("*/*.json"))]
    return {BUILTIN + path.relative_to(BUILTIN_FOLDER).with_suffix("").as_posix(): path for path in paths}


def graph_path(file: str) -> Path:
    if not file.startswith(BUILTIN):
        return Path(file)
    graphs = builtin_graphs()
    if file.lower() not in graphs:
        if file.lower() in (BUILTIN + path.stem for path in SCENES_FOLDER.glob("*.json")):
            raise KinetreeError(f"{file}: {_IS_A_SCENE}")
        if (staged := STAGES + file.lower().removeprefix(BUILTIN)) in graphs:
            raise KinetreeError(unknown("built-in graph", file, [staged]))
        kin = [name for name in graphs if name.startswith(STAGES) == file.lower().startswith(STAGES)]
        raise KinetreeError(unknown("built-in graph", file, kin))
    return graphs[file.lower()]


def read_document(path: Path) -> Document:
    """Raises only for what isn't a graph at all. Every other fault is left for the compiler to list."""
    return document_of(respell(read_json(path)), path, FORMAT)


def read_json(path: Path) -> Json:
    """The file's object, or an empty one if it holds other JSON."""
    return parse_json(read_file(path, LARGEST_FILE), path)


def parse_json(content: bytes, path: Path | str) -> Json:
    """`path` says in messages where `content` is from."""
    try:
        data = json.loads(content, object_pairs_hook=_without_repeats)
        check_nesting(data)
    except json.JSONDecodeError as error:
        raise KinetreeError(f"{path}: {_explain(error)}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise KinetreeError(f"{path}: line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    except RecursionError:
        raise KinetreeError(f"{path}: it is nested more than {DEEPEST_NESTING} deep") from None
    except (KinetreeError, ValueError) as error:
        raise KinetreeError(f"{path}: {error}") from None
    return data if isinstance(data, dict) else {}


def document_of(data: Json, path: Path, format_name: str) -> Document:
    if format_name == FORMAT and data.get("format") == "kinetree.scene":
        raise KinetreeError(f"{path}: {_IS_A_SCENE}")
    if data.get("format") != format_name:
        kind = format_name.partition(".")[2]
        found = f"it has {json.dumps(data['format'])[:60]}" if "format" in data else "it has none"
        raise KinetreeError(
            f'{path}: this is not a Kinetree {kind}: its "format" should be "{format_name}", and {found}'
        )
    return Document(data, path.resolve().parent, str(path.resolve()))


def cached_document(file: str) -> Document:
    """As `read_document`, but the same object for as long as the file is unchanged."""
    path = graph_path(file)
    return _read_version(path, file_version(path))


@functools.lru_cache(maxsize=256)
def _read_version(path: Path, version: object) -> Document:
    return read_document(path)


def write_document(document: Document, path: Path) -> None:
    write_json(moved(document, path.resolve().parent).data, TOP_KEYS, path)


def write_json(data: Json, first_keys: Sequence[str], path: Path) -> None:
    ordered = {key: data[key] for key in first_keys if key in data} | data
    # backslashreplace writes half of a surrogate pair as the JSON escape that it was read from.
    content = (_text(ordered, "", expand=True) + "\n").encode(errors="backslashreplace")
    if len(content) > LARGEST_FILE:
        raise KinetreeError(f"{path}: the file would be over the limit of {LARGEST_FILE // MEGABYTE} MB")
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def moved(document: Document, folder: Path) -> Document:
    """The same graph with its paths leading from another folder."""
    rewrite = functools.partial(moved_path, document, folder)
    target = Document(rewrite_names(document.data, Kind.FILE, rewrite), folder)
    for name in document.section("assets"):
        if isinstance(file := document.at(("assets", name, "file")), str):
            target = target.setting(("assets", name, "file"), rewrite(file))
    return target


def moved_path(document: Document, folder: Path, file: str) -> str:
    """A path in `document`, as it leads from another folder."""
    if folder == document.folder or not file or "\0" in file:
        return file.replace("\\", "/")
    return Document(document.data, folder).relative(document.locate(file))


def check_nesting(data: Any) -> None:
    level = [data]
    for _ in range(DEEPEST_NESTING + 1):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
        if not level:
            return
    raise KinetreeError(f"it is nested more than {DEEPEST_NESTING} deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise KinetreeError(f'"{repeated}" stands twice in one object, and one would be lost; rename or remove one')
    return entries


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    line = before.rpartition("\n")[2] + rest.partition("\n")[0]
    if not error.doc.strip():
        cause = "the file is empty"
    elif not rest.strip() or error.msg.startswith("Unterminated"):
        cause = "the file ends too soon; it may be cut off"
    elif any(quote in line for quote in _CURLY_QUOTES):
        cause = 'this line has curly quotes; JSON needs straight ones (")'
    elif rest.startswith("```"):
        cause = "this line is a fence from Markdown; delete it"
    elif rest.startswith("'"):
        cause = 'JSON needs double quotes ("), not single ones'
    elif rest.startswith(("//", "/*", "#")):
        cause = "JSON can't hold comments"
    elif (before.endswith(",") and rest.startswith(("}", "]"))) or "trailing comma" in error.msg:
        cause = "JSON allows no comma before a closing bracket"
    elif re.search(r"\d,$", before) and rest[0].isdigit():
        cause = "a number is written with a point, not a decimal comma"
    elif "escape" in error.msg:
        cause = "a backslash starts an escape in JSON; write paths with forward slashes"
    elif rest[0].isspace() and not rest[0].isascii():
        cause = f"there is a special space (U+{ord(rest[0]):04X}) here; use a plain one"
    else:
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
    return f"line {error.lineno}, column {error.colno}: broken JSON: {cause}"


def _text(value: Any, indent: str, expand: bool = False, used: int = 0) -> str:
    """JSON with a line for each node, variable and place on the canvas, so that a small edit is a small diff."""
    if not isinstance(value, dict | list) or not value:
        return json.dumps(value, ensure_ascii=False)
    if not expand and not (isinstance(value, dict) and "graph" in value):
        line = json.dumps(value, ensure_ascii=False)
        is_flat_list = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
        if is_flat_list or len(indent) + used + len(line) < _LINE_WIDTH:
            return line
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _text(item, inner) for item in value) + f"\n{indent}]"
    lines = []
    for key, item in value.items():
        label = json.dumps(key, ensure_ascii=False) + ": "
        lines.append(inner + label + _text(item, inner, key == "graph" or (expand and key in _SECTIONS), len(label)))
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
