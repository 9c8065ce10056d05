"""The groups for users' own node trees, and for cables that follow their anchors by themselves."""

from . import hanging, styled
from .hanging import PREFIX

OFFERED = {"Catenary": hanging.RECIPE, **styled.RECIPES}
"""By the names that the Add menu and scripts have for them."""

__all__ = ["OFFERED", "PREFIX"]
