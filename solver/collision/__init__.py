"""Finds the triangles, edges and other cables that are near a cable."""
