"""The general solver: rest and motion of any strands, with contact and friction.

Each time step minimises a sum of energy terms by Newton's method. Start reading at `terms.py` and
`system.py`. docs/numerics.md has the method.
"""
