"""Stiff cables: beside a simulation, warm beside cold, and together beside one by one."""

import elastica
import numpy as np
from bl_ext.user_default.catenary import solver
from timing import heading, race, show_ratio, show_times

# A cantilever of length 1 and bending length 0.5, by a boundary value solver to 1e-9.
BENDING_LENGTH, TIP = 0.5, np.array((0.724425, 0, -0.640631))
# PyElastica's set-up: thick, so that its time step is long, and damped about critically.
ELEMENTS, RADIUS, DAMPING, STEP_SHARE, AT_REST = 64, 0.02, 9.0, 0.5, 1e-3
COUNT, DRAG = 100, 0.005


class Simulation(
    elastica.BaseSystemCollection, elastica.Constraints, elastica.Forcing, elastica.Damping
):
    pass


def simulated_tip() -> np.ndarray:
    """Let PyElastica's cantilever fall until its tip moves less than 1e-3 in a quarter second."""
    density, gravity = 1000, 9.81
    modulus = 4 * density * gravity * BENDING_LENGTH**3 / RADIUS**2
    step = STEP_SHARE / ELEMENTS / np.sqrt(modulus / density)
    axes = np.zeros(3), np.array((1.0, 0, 0)), np.array((0, 0, 1.0))
    rod = elastica.CosseratRod.straight_rod(
        ELEMENTS, *axes, 1.0, RADIUS, density, youngs_modulus=modulus, shear_modulus=modulus / 3
    )
    simulation = Simulation()
    simulation.append(rod)
    held = {"constrained_position_idx": (0,), "constrained_director_idx": (0,)}
    simulation.constrain(rod).using(elastica.OneEndFixedBC, **held)
    pull = np.array((0, 0, -gravity))
    simulation.add_forcing_to(rod).using(elastica.GravityForces, acc_gravity=pull)
    damped = {"uniform_damping_constant": DAMPING, "time_step": step}
    simulation.dampen(rod).using(elastica.AnalyticalLinearDamper, **damped)
    simulation.finalize()
    stepper, now, tip = elastica.PositionVerlet(), np.float64(0), np.full(3, np.inf)
    while np.linalg.norm(rod.position_collection[:, -1] - tip) > AT_REST:
        tip = rod.position_collection[:, -1].copy()
        for _ in range(round(0.25 / step)):
            now = stepper.step(simulation, now, step)
    return tip


def solved_tip() -> np.ndarray:
    return solver.solve_rod((0, 0, 0), None, 1, BENDING_LENGTH, (1, 0, 0), free_end=True).at(1)


def hoses() -> list[np.ndarray]:
    """Of length 1, held in any directions, with bending lengths from 0.001 to 10."""
    random = np.random.default_rng(0)
    way, first, last = random.normal(size=(3, COUNT, 3))
    ends = way * (random.uniform(0.2, 0.9, COUNT) / np.linalg.norm(way, axis=1))[:, None]
    return [0 * ends, ends, np.ones(COUNT), 10 ** random.uniform(-3, 1, COUNT), first, last]


def main() -> None:
    heading(__doc__)
    errors = [np.linalg.norm(tip() - TIP) for tip in (solved_tip, simulated_tip)]  # It compiles.
    print("  Error at the cantilever's tip: solver {:.1e}, PyElastica {:.1e}".format(*errors))
    times = race({"cantilever": solved_tip, "PyElastica": simulated_tip}, rounds=7)

    together = hoses()
    singles = list(zip(*together, strict=True))
    before = [
        solver.solve_rod(start, end + DRAG * np.eye(3)[0], *rest) for start, end, *rest in singles
    ]
    pairs = list(zip(singles, before, strict=True))
    rivals = {
        "100 together": lambda: solver.solve_rod(*together),
        "one by one": lambda: [solver.solve_rod(*each) for each in singles],
        "one by one, warm": lambda: [
            solver.solve_rod(*each, previous=last) for each, last in pairs
        ],
    }
    apart = [
        warm.sample(9) - cold.sample(9)
        for warm, cold in zip(rivals["one by one, warm"](), rivals["one by one"](), strict=True)
    ]
    print(
        "  Warm from cold: median {:.1e}, most {:.1e}".format(
            *np.percentile(np.abs(apart).max(axis=(1, 2)), (50, 100))
        )
    )
    show_times(times := times | race(rivals, rounds=5))
    show_ratio("PyElastica / solver", times["PyElastica"] / times["cantilever"], at_least=100)
    show_ratio("cold / warm", times["one by one"] / times["one by one, warm"], at_least=3)
    show_ratio("one by one / together", times["one by one"] / times["100 together"], at_least=3)


if __name__ == "__main__":
    main()
