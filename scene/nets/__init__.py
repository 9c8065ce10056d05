"""Cables whose spans are tied to each other: nets on a guide, and ready-made structures."""
