"""How the two estimators look in every view."""

from idk.figures.style import KERNELS
from idk.studies.kernel.samples import HYBRID, PLAIN

NAMES = {PLAIN: "sampled", HYBRID: "hybrid"}
MARKERS = {
    PLAIN: {"color": KERNELS[PLAIN], "symbol": "circle", "size": 8},
    HYBRID: {"color": KERNELS[HYBRID], "symbol": "diamond", "size": 8},
}
