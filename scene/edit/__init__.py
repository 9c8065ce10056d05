"""Makes cables, and changes them."""
