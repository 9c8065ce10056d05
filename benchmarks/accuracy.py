"""The worst error on 5,000 harsh spans, as a share of length, against the 60-digit reference."""

import sys
from pathlib import Path

import numpy as np
from bl_ext.user_default.catenary import solver
from timing import heading

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))


def main() -> None:
    from harsh import harsh_spans
    from oracle import Cable

    starts, ends, factors = harsh_spans(5000, seed=0)
    fractions = np.linspace(0, 1, 9)
    cables = [Cable(a, b, factor=f) for a, b, f in zip(starts, ends, factors, strict=True)]
    points = np.array([cable.at(fractions) for cable in cables])
    lengths = np.array([float(cable.length) for cable in cables])
    lowest = np.array([cable.lowest_point[2] for cable in cables])
    everywhere = np.ones(len(cables), bool)
    dips = lowest < np.minimum(starts[:, 2], ends[:, 2]) - 1e-9 * lengths
    heading(__doc__)
    for name, values, rows in [
        ("length_factor", factors, everywhere),
        ("length", lengths, everywhere),
        ("sag", np.array([cable.sag for cable in cables]), everywhere),
        ("parameter", np.array([float(cable.parameter) for cable in cables]), everywhere),
        ("lowest", lowest, dips),
    ]:
        got = solver.solve(starts[rows], ends[rows], **{name: values[rows]}).at(fractions)
        worst = (np.abs(got - points[rows]).max(axis=(1, 2)) / lengths[rows]).max()
        print(f"  from {name:<16}{worst:.0e} on {rows.sum():,} spans")


if __name__ == "__main__":
    main()
