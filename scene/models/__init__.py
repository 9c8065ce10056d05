"""What turns spans into a solution."""

from ...settings import Settings
from . import catenary, drape, elastic, net, rod, weighted_arch
from .model import Model

MODELS: list[type[Model]] = [
    net.NetModel,
    weighted_arch.WeightedArch,
    drape.Drape,
    rod.Rod,
    elastic.Elastic,
    catenary.Catenary,
]


def model_of(settings: Settings) -> Model:
    """Return a cable's model."""
    return next(model for model in map(settings.view, MODELS) if model.applies())
