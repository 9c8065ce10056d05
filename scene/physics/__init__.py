"""Stretch, heat, wind, ice, weights and the floor on a live cable."""
