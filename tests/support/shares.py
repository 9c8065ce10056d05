"""Parts a long list of cases between the quick run and the full one."""

import pytest


def first(count, cases):
    """The quick run takes so many. The others are slow, and run on one Blender."""
    marks = pytest.mark.slow, pytest.mark.once
    return [pytest.param(case, marks=marks * (at >= count)) for at, case in enumerate(cases)]
