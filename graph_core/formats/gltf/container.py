"""A .gltf or .glb file taken apart, and the files and data that its URIs name."""

import base64
import codecs
import re
import struct
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import msgspec

from graph_core.errors import KinetreeError, listing
from graph_core.formats.gltf.schema import Document, Header
from graph_core.formats.model.contents import FaultError
from graph_core.storage import MEGABYTE, read_file

MAX_BYTES = 1024 * MEGABYTE
_MAX_JSON = 512 * MEGABYTE
_READ = {"KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp"}
# These change lighting, or add to a model that is whole without them.
_HARMLESS = ("KHR_materials_", "KHR_lights_", "KHR_xmp", "VRM")
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")


def unpack(data: bytes) -> tuple[Document, memoryview | None]:
    """The document, and a GLB's binary chunk."""
    text, binary = _chunks(data) if data.startswith(b"glTF") else (memoryview(data), None)
    if len(text) > _MAX_JSON:
        raise FaultError(f"its JSON is over the limit of {_MAX_JSON // MEGABYTE} MB")
    source = bytes(text).removeprefix(codecs.BOM_UTF8).rstrip(b"\0")
    try:
        _check(msgspec.json.decode(source, type=Header))
        # glTF lets an integer be written as 3.0 or 3e0.
        return msgspec.json.decode(source, type=Document, strict=False), binary
    except msgspec.ValidationError as error:
        raise FaultError(f"this is not valid glTF: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FaultError(f"this is not glTF, or it is cut off or damaged: {error}") from None
    except RecursionError:
        raise FaultError("its JSON is nested too deeply") from None


def resolve(uri: str, folder: Path, files: list[Path], limit: int) -> bytes:
    """The bytes of a data: URI, or of a relative file, which is added to `files` even if it is missing."""
    if uri[:5].lower() == "data:":
        kind, _, payload = uri.partition(",")
        try:
            data = unquote_to_bytes(payload) if "%" in payload else payload.encode()
            return base64.b64decode(data + b"==") if kind.lower().endswith(";base64") else data
        except ValueError:
            raise FaultError("its data: URI is not valid base64") from None
    name = unquote(uri).replace("\\", "/")
    if _ABSOLUTE.match(name):
        raise FaultError(f'"{uri[:200]}" is not opened: only data: URIs and files relative to this one are read')
    files.append(folder / name)
    try:
        return read_file(files[-1], limit)
    except KinetreeError as error:
        raise FaultError(str(error)) from None


def _chunks(data: bytes) -> tuple[memoryview, memoryview | None]:
    if len(data) < 20:
        raise FaultError("the file is cut off within its header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise FaultError(f"this is GLB version {version}; only version 2 is read")
    if length > len(data):
        raise FaultError(f"the file is cut off: its header promises {length:,} bytes, and it has {len(data):,}")
    chunks: list[tuple[bytes, memoryview]] = []
    start = 12
    # The JSON is first and the binary chunk second; any others belong to extensions.
    while start + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, start)
        start += 8
        if start + size > length:
            raise FaultError(f"chunk {len(chunks)} promises {size:,} bytes, and only {length - start:,} follow")
        chunks.append((kind, memoryview(data)[start : start + size]))
        start += size
    if not chunks or chunks[0][0] != b"JSON":
        raise FaultError("its first chunk is not the JSON")
    return chunks[0][1], chunks[-1][1] if chunks[-1][0] == b"BIN\0" else None


def _check(header: Header) -> None:
    if not header.asset.version.startswith("2."):
        raise FaultError(f"this is glTF {header.asset.version[:20]}; only 2.0 is read")
    if header.asset.min_version != "2.0":
        raise FaultError(f"it needs a reader of glTF {header.asset.min_version[:20]}; only 2.0 is read")
    if needed := [name for name in header.extensions_required if name not in _READ and not name.startswith(_HARMLESS)]:
        raise FaultError(f"it requires the extension {listing(needed)}, which is not read; export it without")
