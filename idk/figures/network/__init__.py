"""The figures of the network page."""

from idk.figures.canvas import Figure
from idk.figures.network import losses, mix, price, race
from idk.studies.network import Losses, Mix, Price, Race


def draw(result: Race | Losses | Mix | Price) -> Figure:
    """The figure of the result's view."""
    match result:
        case Losses():
            return losses.draw(result)
        case Mix():
            return mix.draw(result)
        case Price():
            return price.draw(result)
    return race.draw(result)
