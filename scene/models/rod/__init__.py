"""A cable that resists bending, in open air."""
