"""Moves a layout along with its anchors, and with the obstacles that it lies on."""
