"""Templates, and ready-made elements that name the scene's own things, with the edits that put them in a script."""

from collections.abc import Iterable, Iterator
from html import escape
from textwrap import indent
from typing import NamedTuple

from app.editor.performing.markup import Tag, indent_at, open_at, root_of, tags
from app.editor.performing.vocabulary import LEXEMES, UNITS, Setting, declared
from graph_core.behaviour.actions.plan import SELF, WORLD
from graph_core.behaviour.actions.reading import SCRIPT
from graph_core.behaviour.bml.attributes import CORE, KINETREE
from graph_core.behaviour.postures import STANCES
from graph_core.document.edits import free_name
from graph_core.errors import KinetreeError

EMPTY_BLOCK = f'<bml id="block" xmlns="{CORE}"\n     xmlns:kt="{KINETREE}">\n</bml>\n'
EMPTY_SCRIPT = '<ActionScript version="1">\n  <Objects>\n  </Objects>\n  <Actions>\n  </Actions>\n</ActionScript>\n'

_STEP = "  "
_ID, _OBJECT = "\0id\0", "\0object\0"  # filled in as it is inserted; XML can hold no such character
_MOST = 40  # entries of one menu; completion offers the rest
_COMPOSITES = ("Actions", "Sequential", "Parallel")


class Snippet(NamedTuple):
    group: str
    title: str
    xml: str
    id: str = ""  # what its id begins with
    object: tuple[str, str] | None = None  # the name and kind of one that has to be declared


class Edit(NamedTuple):
    offset: int
    text: str


def greeting(setting: Setting) -> str:
    """A first block, which the character can play as it is."""
    lines = ['<speech id="say" start="0.5">', f'{_STEP}<text>Hello, and <sync id="word"/>welcome.</text>', "</speech>"]
    lines += [
        '<gesture id="wave" lexeme="WAVE" stroke="say:start"/>',
        '<head id="nod" lexeme="NOD" stroke="say:word"/>',
    ]
    lines += ['<kt:emotion id="smile" lexeme="HAPPINESS" end="say:end + 1"/>']
    lines += [f'<gaze id="look" target="{escape(name)}" end="say:end + 1"/>' for name in setting.characters[:1]]
    return EMPTY_BLOCK.replace("</bml>", indent("\n".join(lines), _STEP) + "\n</bml>")


def first_script(setting: Setting) -> str:
    text = EMPTY_SCRIPT
    for snippet in [each for each in _actions(setting) if each.group == "Move"][:1]:
        for offset, inserted in edits_for(snippet, text, 0):
            text = text[:offset] + inserted + text[offset:]
    return text


def snippets(text: str, setting: Setting) -> list[Snippet]:
    root = root_of(text)
    return list(_actions(setting) if root == SCRIPT else _behaviours(setting) if root == "bml" else ())


def _behaviours(setting: Setting) -> Iterator[Snippet]:
    def each_of(group: str, element: str, attribute: str, values: Iterable[str], stem: str) -> Iterator[Snippet]:
        for value in list(values)[:_MOST]:
            yield Snippet(group, value, f'<{element} id="{_ID}" {attribute}="{escape(value)}"/>', stem)

    said = f'<speech id="{_ID}">\n{_STEP}<text>Look at <sync id="word"/>this.</text>\n</speech>'
    yield Snippet("", "Speech", said, "say")
    yield from each_of("Gesture", "gesture", "lexeme", setting.gestures, "gesture")
    yield from each_of("Head", "head", "lexeme", LEXEMES["head"], "head")
    yield from each_of("Face", "faceLexeme", "lexeme", LEXEMES["faceLexeme"], "face")
    yield from each_of("Emotion", "kt:emotion", "lexeme", LEXEMES["kt:emotion"], "emotion")
    parts = {stance: f'<stance type="{stance}"/>' for stance in STANCES}
    parts |= {pose: f'<pose part="{pose.partition("_")[0]}" lexeme="{pose}"/>' for pose in LEXEMES["pose"]}
    for title, part in parts.items():
        yield Snippet("Posture", title, f'<posture id="{_ID}">\n{_STEP}{part}\n</posture>', "posture")
    yield from each_of("Look at", "gaze", "target", setting.landmarks, "look")
    yield from each_of("Point at", "pointing", "target", setting.landmarks, "point")
    yield from each_of("Walk to", "locomotion", "target", [*setting.regions, *setting.landmarks], "walk")
    yield from each_of("Pick up", "kt:pickUp", "target", setting.of_kind("movable"), "pick")
    yield Snippet("", "Put down", f'<kt:putDown id="{_ID}"/>', "put")
    yield Snippet("", "Wait", f'<wait id="{_ID}" duration="1"/>', "wait")


def _actions(setting: Setting) -> Iterator[Snippet]:
    def action(group: str, title: str, name: str, element: str, rest: str) -> Snippet:
        xml, kind = f'<{element} id="{_ID}" object="{_OBJECT}"{rest}', setting.objects[name].kind
        return Snippet(group, title, xml, group.split()[0].lower(), (name, kind))

    for group, component in (("Move", 'Place position="0.1 0 0" relativeTo="self"'), ("Turn", 'Turn angle="45"')):
        for name in setting.of_kind("movable")[:_MOST]:
            yield action(group, name, name, "Manipulate", f">\n{_STEP}<{component}/>\n</Manipulate>")
    for name in setting.of_kind("articulated")[:_MOST]:
        joint = setting.objects[name].joint
        assert joint
        for state in joint.states:
            yield action("Change a state", f"{name}: {state}", name, "ChangeState", f' state="{escape(state)}"/>')
        if joint.type.value != "button":
            element = "Rotate" if joint.type.value == "hinged" else "Slide"
            yield action(element, name, name, element, f' to="{(joint.min + joint.max) / 2:g}"/>')
    for name in [each for each in setting.landmarks if each in setting.objects][:_MOST]:
        yield action("Touch", name, name, "Touch", "/>")
    for element in (*UNITS, "Parallel", "Sequential"):
        yield Snippet("Group", element, f"<{element}>\n</{element}>")


def edits_for(snippet: Snippet, text: str, cursor: int) -> list[Edit]:
    """The last in the text comes first. It goes after what the cursor is in if it fits there, or else at the end."""
    found, edits = list(tags(text)), []
    ids = {name for tag in found if (name := tag.attributes.get("id"))}
    xml = snippet.xml.replace(_ID, free_name(snippet.id or "id", ids))
    holders: tuple[str, ...] = _COMPOSITES if found[0].name == SCRIPT else ("bml", "required")
    if snippet.object:
        name, kind = snippet.object
        if not (own := next((key for key, each in declared(text).items() if each == name), None)):
            own = free_name(name, {*ids, WORLD, SELF})
            alias = "" if own == name else f' sceneName="{escape(name)}"'
            edits.append(_declaration(f'<Object id="{escape(own)}" kind="{kind}"{alias}/>', text, found))
        xml = xml.replace(_OBJECT, escape(own))
        if any(tag.name in UNITS for tag in open_at(text, cursor)):
            holders = UNITS
        else:
            xml = f"<RightHand>\n{indent(xml, _STEP)}\n</RightHand>"
    if xml.startswith("<kt:") and "xmlns:kt" not in found[0].attributes:
        edits.append(Edit(found[0].end - 1, f' xmlns:kt="{KINETREE}"'))
    return sorted([_placed(xml, text, found, cursor, holders), *edits], key=lambda edit: -edit.offset)


def _declaration(xml: str, text: str, found: list[Tag]) -> Edit:
    if any(tag.name == "Objects" and tag.kind == "close" for tag in found):
        return _placed(xml, text, found, 0, ("Objects",))
    return Edit(found[0].end, "\n" + indent(f"<Objects>\n{_STEP}{xml}\n</Objects>", _STEP))


def _placed(xml: str, text: str, found: list[Tag], cursor: int, holders: tuple[str, ...]) -> Edit:
    parents, spots = list[Tag](), list[tuple[Tag, Tag]]()  # each tag after which it may go, with its holder
    for tag in found:
        if tag.kind == "open":
            parents.append(tag)
        elif tag.kind == "close" and parents:
            parents.pop()
        if parents and parents[-1].name in holders:
            spots.append((tag, parents[-1]))
    if not spots:
        raise KinetreeError(f"it goes between <{holders[0]}> and </{holders[0]}>, which the script lacks")
    tag, holder = spots[-1]
    if any(each.name in holders for each in open_at(text, cursor)):
        line = text.rfind("\n", 0, cursor)
        ahead = [spot for spot in spots if spot[0].end > line and spot[1].end <= cursor]
        inside = [spot for spot in ahead if spot[1] in open_at(text, cursor)]
        tag, holder = next(iter(inside), (tag, holder))
    return Edit(tag.end, "\n" + indent(xml, indent_at(text, holder.start) + _STEP))
