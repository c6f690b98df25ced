"""Checking a picture that a model names as its texture."""

import io

from graph_core.formats.model.contents import FaultError
from graph_core.motion.asset import Texture
from graph_core.storage import MEGABYTE

MOST_PICTURE_BYTES = 256 * MEGABYTE
_MOST_PIXELS = 8192 * 8192
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "DDS", "TGA")


def read_texture(data: bytes) -> Texture:
    """PNG and JPEG are kept as they are; the other formats become PNG."""
    # A graph of files without textures shouldn't wait for Pillow to load.
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > _MOST_PIXELS:
            raise FaultError(f"it has {picture.width} x {picture.height} pixels, over the limit of 8192 x 8192")
        picture.load()
        if picture.format in ("PNG", "JPEG"):
            return Texture(data, "image/png" if picture.format == "PNG" else "image/jpeg")
        converted = io.BytesIO()
        picture.convert("RGBA").save(converted, "PNG", compress_level=1)
    except FaultError:
        raise
    except Exception:  # Pillow's decoders raise errors of many kinds.
        raise FaultError(f"it is damaged, too large, or none of {', '.join(_FORMATS)}") from None
    return Texture(converted.getvalue(), "image/png")
