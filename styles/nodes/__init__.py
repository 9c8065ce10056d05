"""The groups that users add to their own node trees, and that standalone copies hang by."""

from . import hanging, styled
from .hanging import PREFIX

OFFERED = {"Catenary": hanging.RECIPE, **styled.RECIPES}
"""The recipes for users, by their names in the Add menu and in scripts."""

__all__ = ["OFFERED", "PREFIX"]
