"""The base classes of the operators."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from bpy.types import Context, Object, Operator, UILayout

from ..scene.data import selection
from ..scene.data.cables import is_cable, locked_reason
from ..scene.update import interface_lock, messages, registry
from ..scene.viewport.window import present
from ..settings import Setting, Use, Value
from ..solver import CatenaryError

Outcome = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]
# How long a modal operator works before it lets Blender redraw and take input.
SECONDS_BETWEEN_REDRAWS = 0.1


def selected(context: Context) -> list[Object]:
    """List the selected objects."""
    return list(context.selected_objects or ())


def chosen(context: Context) -> list[Object]:
    """List the active object, then the other selected ones."""
    return [obj for obj in dict.fromkeys((context.active_object, *selected(context))) if obj]


class CatenaryOperator(Operator):
    """The base of operators that report a `CatenaryError` as an error message.

    A subclass defines `why_not`, which gives `poll` its result and its message, and `run`.
    """

    bl_options = {"REGISTER", "UNDO"}
    blender_mode = "OBJECT"
    takes: tuple[str, ...] = ()
    """The names of the cable settings that the operator has as properties of its own."""
    forgets: tuple[str, ...] = ()
    """The names in `takes` that are reset for each run, besides those with `Use.ONCE`."""

    @classmethod
    def declared_properties(cls) -> dict[str, object]:
        """Return the Blender properties for `takes`, which are added when it is registered."""
        once, declared = {*registry.settings(Use.ONCE), *cls.forgets}, registry.settings()
        return {
            name: declared[name].blender_property(options={"SKIP_SAVE"} if name in once else None)
            for name in cls.takes
        }

    def value(self, setting: Setting[Value]) -> Value:
        """Return the operator's value for a cable setting, with that setting's type."""
        return getattr(self, setting.name)

    def given(self, *names: str) -> dict[str, object]:
        """Return the values of some of the operator's properties, keyed by name."""
        return {name: getattr(self, name) for name in names}

    @classmethod
    def why_not(cls, context: Context) -> str:
        """Return what the user must do before it can run, or "" if it can run now."""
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
        """Return whether this was the last operator to run.

        Its redo panel shows only while `poll` passes, and by then the selection is its result.
        """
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
        """Select and report the copies that were made to render in place of live cables."""
        selection.select(copies[0], copies)
        made = f'"{copies[0].name}"' if len(copies) == 1 else f"{len(copies):,} {plural}"
        self.report({"INFO"}, f"Made {made}, to render in place of what is live")

    def show_failures(self, failed: dict[Object, str], has_done_any: bool) -> None:
        """Select the cables that failed, and report the cause for each. If all failed, raise."""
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
    """The base of operators that make a cable and leave it active."""

    @contextmanager
    def reporting_lock(self, context: Context) -> Iterator[None]:
        """Report it if making a cable turns on Lock Interface, as a scene's first one does."""
        render = present(context.scene).render
        was_locked = render.use_lock_interface
        yield
        if render.use_lock_interface != was_locked:
            self.report({"INFO"}, interface_lock.NOTICE)

    def show_warning(self, cable: Object) -> None:
        """Report what is wrong with the new cable, if anything is."""
        if warning := messages.warning(cable):
            self.report({"WARNING"}, warning)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (cls.just_ran(context) and is_cable(context.active_object)) or super().poll(context)


class CableOperator(CatenaryOperator):
    """The base of operators that work on the active cable, or on all the selected ones."""

    @classmethod
    def why_not(cls, context: Context) -> str:
        cable = context.active_object
        return locked_reason(cable) if is_cable(cable) else "Select a cable"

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
