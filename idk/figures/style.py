"""One colour for each class, kernel and method, legible on light and on dark pages."""

INK = "#1f2430"
"""Lines and marks in the text's colour. The page swaps this exact value for its theme's."""
MUTED = "#8a8f99"
GRID = "rgba(138,143,153,0.25)"
CLEAR = "rgba(0,0,0,0)"

POSITIVE, NEGATIVE = "#f08c1a", "#2b83d6"
CLASS_MARKERS = {
    1: {"color": POSITIVE, "symbol": "circle"},
    -1: {"color": NEGATIVE, "symbol": "square"},
}

KERNELS = {
    "IDK": "#1a9e77",
    "CS0": "#9467d6",
    "CS1": "#e0559b",
    "RBF": "#b08a1e",
    "Random": "#17aebf",
    "Hybrid": "#d6503c",
    "Linear": "#7f8b99",
    "Polynomial": "#a5683f",
    "Conjunctive": "#6574d9",
    "Cauchy": "#78a22f",
}
METHODS = {
    "Average": "#8a8f99",
    "EasyMKL": "#3f9bb0",
    "RM-GD": "#c9504d",
    "R-MKL": "#7d9c3a",
    "SPG-GMKL": "#a86fb8",
}
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def translucent(colour: str, opacity: float) -> str:
    """A "#rrggbb" colour with an opacity, for bands."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
