"""Parsed JSON as the structs that a file's reader declares."""

from typing import Any, TypeVar

import msgspec

from graph_core.errors import KinetreeError

_Struct = TypeVar("_Struct", bound=msgspec.Struct)


def typed(raw: Any, struct: type[_Struct], strict: bool = True) -> _Struct:
    """Errors give the cause and the place, but not the file. Unless `strict`, a number may be in quotes."""
    try:
        return msgspec.convert(raw, struct, strict=strict)
    except msgspec.ValidationError as error:
        raise KinetreeError(str(error).replace("`$.", "`")) from None
    except UnicodeEncodeError as error:
        raise KinetreeError(f"the text {error.object!a:.80} holds half of a character") from None
