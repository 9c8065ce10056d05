"""Shapes that are worked out directly: arches, bridges and chains of rigid links."""
