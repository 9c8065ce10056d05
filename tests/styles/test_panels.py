"""The Style and Hung Objects panels show only what has an effect."""

import pytest
import sidebar
import stage
from catenary import api

pytestmark = pytest.mark.usefixtures("scene")


def shown(title, **given):
    return set(sidebar.labels(api.hang(*stage.pair(), **given), title))


@pytest.mark.parametrize("style", ["LINE", "CHAIN", "CUSTOM"])
def test_taper_shows_only_if_it_thins_something_or_is_to_be_turned_off(style):
    assert "Taper" not in shown("Style", style=style)
    assert "Taper" in shown("Style", style=style, hung="BULB")
    assert "Taper" in shown("Style", style=style, taper=0.5)


@pytest.mark.parametrize("output", ["MESH", "CURVE"])
def test_a_bare_line_shows_nothing_of_a_surface(output):
    labels = shown("Style", style="LINE", output=output, strands=3)
    assert not labels & {"Sides", "Caps", "Material", "Palette", "Details"}


def test_a_palette_of_one_color_has_no_order():
    assert "Order" in shown("Hung Objects", hung="BULB", palette_use="HUNG")
    assert "Order" not in shown("Hung Objects", hung="BULB", palette_use="HUNG", palette_size=1)
