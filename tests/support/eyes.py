"""A viewport's view, with no window."""

from catenary.scene.viewport.view import View
from mathutils import Matrix, Vector


def view_from(eye, target, ortho=False):
    turn = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y")
    near, far = 0.01, 1000
    lens = Matrix.Diagonal((1.5, 2, (far + near) / (near - far), 0))
    lens[2][3], lens[3][2] = 2 * far * near / (near - far), -1
    if ortho:
        lens = Matrix.Diagonal((1 / 12, 1 / 9, -2 / far, 1))
    return View(Matrix.LocRotScale(eye, turn, None).inverted(), lens, (800, 600), target)
