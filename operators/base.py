"""What the operators have in common."""

from typing import Any

from bpy.types import Context, Object, Operator

from ..scene.cables import is_cable, why_untouchable
from ..solver import CatenaryError

Outcome = set[Any]


def selected(context: Context) -> list[Object]:
    return list(context.selected_objects or ())


class CatenaryOperator(Operator):
    """Subclasses give `why_not` and `run`, and a `CatenaryError` becomes a message."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def why_not(cls, context: Context) -> str:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        reason = "Switch to Object Mode" if context.mode != "OBJECT" else cls.why_not(context)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Context) -> Outcome:
        try:
            self.run(context)
        except CatenaryError as error:
            return self.refuse(error)
        return {"FINISHED"}

    def refuse(self, error: CatenaryError) -> Outcome:
        message = str(error)
        self.report({"ERROR"}, message[:1].upper() + message[1:])
        return {"CANCELLED"}


class CableOperator(CatenaryOperator):
    """Works on the active cable, or on it and the other selected ones."""

    @classmethod
    def why_not(cls, context: Context) -> str:
        cable: Any = context.active_object
        return why_untouchable(cable) if is_cable(cable) else "Make a cable the active object"

    @staticmethod
    def active(context: Context) -> Object:
        assert context.active_object is not None
        return context.active_object

    def for_each_selected(self, context: Context, action: Any) -> None:
        """A cable that cannot be done does not stop the others."""
        chosen = dict.fromkeys((self.active(context), *selected(context)))
        cables, errors = [thing for thing in chosen if is_cable(thing)], []
        for cable in cables:
            try:
                action(cable)
            except CatenaryError as error:
                errors.append(f'"{cable.name}": {error}')
        if len(errors) == len(cables):
            raise CatenaryError(errors[0])
        for message in errors:
            self.report({"WARNING"}, message)
