"""The shipped XSD, together with the types that programs and plug-ins have derived from it."""

import functools
import importlib
import io
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from xml.etree import ElementTree

from graph_core.errors import KinetreeError
from graph_core.storage import MEGABYTE, read_file

if TYPE_CHECKING:
    from xmlschema import XMLSchema

FILE = Path(__file__).with_name("actions.xsd")
ENTRY_POINTS = "kinetree.actions"
HEADS = ("Action", "Component")

_XS = "http://www.w3.org/2001/XMLSchema"
_LINKS = {f"{{{_XS}}}{name}" for name in ("include", "import", "redefine", "override")}

Decomposition = Callable[[dict[str, Any], list[ElementTree.Element]], Iterable[str | ElementTree.Element]]
_Function = TypeVar("_Function", bound=Decomposition)


class OwnType(NamedTuple):
    schema: str | bytes
    decompose: Decomposition


_own: dict[str, OwnType] = {}


def action_type(name: str, schema: str | Path) -> Callable[[_Function], _Function]:
    """A decorator that adds an action or a component to action scripts.

    `schema` is an XSD, as text or a `Path`, that declares the element `name` in the substitution group `Action` or
    `Component`. The function is given its typed attributes and its child elements, and yields the elements that it
    stands for, as `ElementTree` elements or as text.
    """
    if not isinstance(name, str) or not isinstance(schema, str | Path):
        raise KinetreeError('action_type takes an element\'s name and its XSD, as in @action_type("Pour", Path(...))')
    source = read_file(schema, MEGABYTE) if isinstance(schema, Path) else schema.strip()

    def register(decompose: _Function) -> _Function:
        if name in _built(()).elements:
            raise KinetreeError(f"<{name}> is one of Kinetree's own elements; choose another name")
        types = _own | {name: OwnType(source, decompose)}
        declared = _built(_sources(types)).elements
        if name not in declared or group_of(declared[name]) not in HEADS:
            wanted = f'<xs:element name="{name}"> with substitutionGroup="Action" or "Component"'
            raise KinetreeError(f"the schema of <{name}> has to declare an {wanted}")
        _own[name] = types[name]
        return decompose

    return register


def own_types() -> dict[str, OwnType]:
    _load_plug_ins()
    return _own


def current_schema() -> "XMLSchema":
    return _built(_sources(own_types()))


def group_of(declaration: Any) -> str:
    """The head of an element's substitution group, or else its own name."""
    while declaration.substitution_group:
        declaration = declaration.maps.elements[declaration.substitution_group]
    return declaration.name


def _sources(types: dict[str, OwnType]) -> tuple[str | bytes, ...]:
    return tuple(dict.fromkeys(each.schema for each in types.values()))


@functools.lru_cache(maxsize=4)
def _built(additions: tuple[str | bytes, ...]) -> "XMLSchema":
    import xmlschema

    try:
        sources: list[Any] = [xmlschema.XMLResource(each, allow="none", defuse="always") for each in _texts(additions)]
        for source in sources:
            # An XML editor needs them to find Kinetree's types. Here those are at hand, and nothing else is opened.
            source.root[:] = [child for child in source.root if child.tag not in _LINKS]
        return xmlschema.XMLSchema(sources, allow="none", defuse="always")
    except (xmlschema.XMLSchemaException, ElementTree.ParseError) as error:
        cause = getattr(error, "message", None) or str(error)
        raise KinetreeError(f"the schema of an action type is faulty: {cause}") from None


def _texts(additions: tuple[str | bytes, ...]) -> list[Any]:
    return [
        io.BytesIO(each) if isinstance(each, bytes) else io.StringIO(each) for each in (FILE.read_bytes(), *additions)
    ]


@functools.cache
def _load_plug_ins() -> None:
    """Importing one registers its types. One that is broken mustn't stop the scripts that don't use it."""
    from importlib import metadata

    for entry in sorted(metadata.entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        try:
            importlib.import_module(entry.module)
        except Exception as error:
            warnings.warn(f'the plug-in "{entry.name}" failed to load: {type(error).__name__}: {error}', stacklevel=1)
