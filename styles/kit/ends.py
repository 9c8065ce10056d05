"""The end pieces that belong to a kind of cable, by their names in scripts."""

from . import connectors, rigging
from .part import Part

ENDS: dict[str, tuple[str, str, Part]] = {
    "RJ45": ("RJ45", "Network plugs with boots, at their real size", connectors.RJ45),
    "USB_C": ("USB-C", "USB-C plugs, at their real size", connectors.USB_C),
    "JACK": ("Audio Jacks", "3.5 mm stereo plugs, at their real size", connectors.JACK),
    "COUPLING": ("Couplings", "Threaded couplings, in proportion to the hose", rigging.COUPLING),
    "EYE": ("Eye Splices", "Spliced and whipped eyes, in proportion to the rope", rigging.EYE),
    "HOOK": ("Hooks", "Hooks with latches, in proportion to the chain", rigging.HOOK),
    "SHACKLE": ("Shackles", "Bow shackles, in proportion to the chain", rigging.SHACKLE),
    "FRAYED": ("Frayed", "Cut ends that have come unlaid as far as a whipping", rigging.FRAYED),
}
