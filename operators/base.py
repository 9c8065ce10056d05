"""What the operators have in common."""

from collections.abc import Callable
from typing import Literal

from bpy.types import Area, Context, Event, Object, Operator, Region, UILayout

from ..scene.data import selection
from ..scene.data.cables import is_cable, locked_reason
from ..scene.update import messages, registry
from ..scene.viewport.window import present
from ..settings import Setting, Use, Value
from ..solver import CatenaryError

Outcome = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]
SLACK_KEYS = {"WHEELUPMOUSE": -1, "WHEELDOWNMOUSE": 1, "UP_ARROW": -1, "DOWN_ARROW": 1}
_NAVIGATION = ("MIDDLEMOUSE", "NDOF_", "TRACKPAD", "MOUSEROTATE", "WHEEL")
_VIEW_OPERATORS = tuple(f"view3d.{each}" for each in ("view", "rotate", "move", "zoom", "dolly"))


def selected(context: Context) -> list[Object]:
    """List the selected objects."""
    return list(context.selected_objects or ())


def chosen(context: Context) -> list[Object]:
    """List the active object, then the other selected ones."""
    return [obj for obj in dict.fromkeys((context.active_object, *selected(context))) if obj]


def pointer(region: Region, event: Event) -> tuple[int, int]:
    """Return the pointer's pixel in a region."""
    return event.mouse_x - region.x, event.mouse_y - region.y


def is_navigation(context: Context, event: Event) -> bool:
    """Whether an event moves the view in the user's keymap. The plain wheel is for the slack."""
    is_plain = not (event.ctrl or event.shift or event.alt)
    if (event.type in SLACK_KEYS and is_plain) or event.type in ("NUMPAD_ENTER", "SPACE"):
        return False
    if event.type.startswith(_NAVIGATION) or (event.alt and event.type.endswith("MOUSE")):
        return True
    keymap = present(present(context.window_manager).keyconfigs.user).keymaps.get("3D View")
    item = keymap and keymap.keymap_items.match_event(event)
    return bool(item and item.idname.startswith(_VIEW_OPERATORS))


def view_under(area: Area, event: Event) -> Region | None:
    """Return the view under the pointer.

    A quad view has four. The sidebar, the toolbar and the headers lie on top of them.
    """
    under = {
        region.type: region
        for region in area.regions
        if 0 <= event.mouse_x - region.x < region.width
        and 0 <= event.mouse_y - region.y < region.height
    }
    return None if under.keys() & {"UI", "TOOLS", "HEADER", "TOOL_HEADER"} else under.get("WINDOW")


class CatenaryOperator(Operator):
    """Subclasses give `why_not` and `run`, and a `CatenaryError` becomes a message."""

    bl_options = {"REGISTER", "UNDO"}
    blender_mode = "OBJECT"
    takes: tuple[str, ...] = ()
    """The settings of a cable that it has as properties."""
    forgets: tuple[str, ...] = ()
    """Those of them that it does not remember, beyond the ones that no operator does."""

    @classmethod
    def declared_properties(cls) -> dict[str, object]:
        """Return the properties that come from the declared settings."""
        once, declared = {*registry.settings(Use.ONCE), *cls.forgets}, registry.settings()
        return {
            name: declared[name].blender_property(options={"SKIP_SAVE"} if name in once else None)
            for name in cls.takes
        }

    def value(self, setting: Setting[Value]) -> Value:
        """Return the property that comes from a declared setting."""
        return getattr(self, setting.name)

    def given(self, *names: str) -> dict[str, object]:
        """Return some of its properties by name."""
        return {name: getattr(self, name) for name in names}

    @classmethod
    def why_not(cls, context: Context) -> str:
        """Say why it cannot run now, if it cannot."""
        raise NotImplementedError

    def run(self, context: Context) -> None:
        """Do the work, or raise a `CatenaryError`."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        wanted = "Object" if cls.blender_mode == "OBJECT" else "Edit"
        is_ready = context.mode == cls.blender_mode
        reason = cls.why_not(context) if is_ready else f"Switch to {wanted} Mode"
        if reason:
            cls.poll_message_set(reason)
        return not reason

    @classmethod
    def just_ran(cls, context: Context) -> bool:
        """Whether it ran last. The redo panel needs `poll` to pass with the result selected."""
        last = context.active_operator
        return last is not None and last.bl_idname == cls.__name__ and context.mode == "OBJECT"

    def execute(self, context: Context) -> Outcome:
        try:
            self.run(context)
        except CatenaryError as error:
            return self.refuse(error)
        return {"FINISHED"}

    def redo_layout(self) -> UILayout:
        """Return the redo panel's layout, with labels left of their fields."""
        layout = present(self.layout)
        layout.use_property_split = True
        return layout

    def show_copies(self, copies: list[Object], plural: str) -> None:
        """Select what was made to render in place of live cables, and say so."""
        selection.select(copies[0], copies)
        made = f'"{copies[0].name}"' if len(copies) == 1 else f"{len(copies):,} {plural}"
        self.report({"INFO"}, f"Made {made}, to render in place of what is live")

    def show_failures(self, failed: dict[Object, str], has_done_any: bool) -> None:
        """Select the cables that were left out, and say why. If that was all of them, raise."""
        lines = [f'"{cable.name}": {cause}' for cable, cause in failed.items()]
        if failed:
            selection.select(next(iter(failed)), failed)
        for line in lines[0 if has_done_any else 1 :]:
            self.report({"WARNING"}, line)
        if failed and not has_done_any:
            raise CatenaryError(lines[0])

    def refuse(self, error: CatenaryError) -> Outcome:
        """Report an error, and cancel."""
        message = str(error)
        self.report({"ERROR"}, message[:1].upper() + message[1:])
        return {"CANCELLED"}


class AddOperator(CatenaryOperator):
    """Makes a cable, and leaves it active."""

    def show_warning(self, cable: Object) -> None:
        """Report what is wrong with the new cable, if anything is."""
        if warning := messages.warning(cable):
            self.report({"WARNING"}, warning)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (cls.just_ran(context) and is_cable(context.active_object)) or super().poll(context)


class CableOperator(CatenaryOperator):
    """Works on the active cable, or on it and the other selected ones."""

    @classmethod
    def why_not(cls, context: Context) -> str:
        cable = context.active_object
        return locked_reason(cable) if is_cable(cable) else "Make a cable the active object"

    @staticmethod
    def active(context: Context) -> Object:
        """Return the active cable."""
        return present(context.active_object)

    def for_each_selected(
        self, context: Context, action: Callable[[Object], object], with_active: bool = True
    ) -> None:
        """Act on each selected cable. One that fails does not stop the others."""
        things = chosen(context)[0 if with_active else 1 :]
        cables, failed = [obj for obj in things if is_cable(obj)], dict[Object, str]()
        for cable in cables:
            try:
                action(cable)
            except CatenaryError as error:
                failed[cable] = str(error)
        self.show_failures(failed, len(failed) < len(cables))
