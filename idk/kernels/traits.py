"""What a kernel may declare about itself, so that its users can take a shortcut."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    """Promises about a kernel's formula. Each is off unless declared, and a false one gives wrong results.

    `homogeneous`  the d in k(a·x, z) = aᵈ k(x, z) for a > 0; with 0 the kernel sees only direction
    `separable`    k is the product, over the coordinates, of the same kernel on one column
    `features`     `kernel.features(X)` gives φ(X), and k = φφᵀ
    `definite`     k is known to be positive semi-definite, so its matrices are not tested
    """

    homogeneous: int | None = None
    separable: bool = False
    features: bool = False
    definite: bool = False
