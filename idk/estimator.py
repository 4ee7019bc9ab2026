"""What the classifiers share: labels, kernel matrices and predictions, in scikit-learn's manner."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from idk.arrays import LARGEST_TESTED, Array, as_gram, as_rows, some_rows
from idk.kernels import RBF, as_kernel
from idk.kernels.base import KernelFunction
from idk.refusal import Refusal


def is_precomputed(kernel: object) -> bool:
    """Whether the estimator is given kernel matrices in place of rows."""
    return isinstance(kernel, str) and kernel == "precomputed"


def scaled_gamma(X: Array) -> float:
    """An RBF parameter that suits the spread of `X`; scikit-learn's "scale"."""
    return float(1 / (X.shape[1] * X.var())) if X.var() > 0 else 1.0


def training_matrix(kernel: KernelFunction, X: Array) -> Array:
    """The kernel's matrix on `X`. Each part that lacks the trait `definite` is tested."""
    kernel = as_kernel(kernel)
    name = f"The matrix of {kernel!r}"
    if not kernel.traits.definite and not kernel.parts:
        return as_gram(kernel(X), name, sample=LARGEST_TESTED)
    for part in kernel.parts:
        if not part.traits.definite:
            training_matrix(part, np.asarray(X)[some_rows(len(X), LARGEST_TESTED)])
    return as_rows(kernel(X), name)


def expand(kernel: KernelFunction, X: Array, support: Array, coefficients: Array) -> Array:
    """kernel(X, support) @ coefficients, in blocks of rows that stay in the processor's cache."""
    if not len(support):
        return np.zeros((len(X), *coefficients.shape[1:]))
    k: Any = as_kernel(kernel)
    if k.traits.features:
        return k.features(X) @ (k.features(support).T @ coefficients)
    # Each block pays again for preparing the support rows, so wide rows need tall blocks.
    rows = max(2**17 // len(support), min(8 * X.shape[1], 1024))
    return np.concatenate([k(X[i : i + rows], support) @ coefficients for i in range(0, len(X), rows)])


def one_against_rest(codes: Array) -> list[Array]:
    """±1 labels for each binary problem: one for two classes, else one a class."""
    count = codes.max() + 1
    return [np.where(codes == code, 1.0, -1.0) for code in ([1] if count == 2 else range(count))]


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier that predicts from `decision_function`."""

    classes_: Array

    @abstractmethod
    def decision_function(self, X: Any) -> Array:
        """Positive for `classes_[1]` with two classes; else one column a class."""

    def predict(self, X: Any) -> Array:
        """The class of each row, spelled as in training."""
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def _learn_classes(self, y: ArrayLike | None, rows: int) -> Array:
        """Set `classes_`, and return each label's position in it."""
        if y is None:
            raise Refusal(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels = np.asarray(y)
        if labels.ndim != 1 or labels.dtype.kind not in "biuU":
            labels = column_or_1d(y, warn=True)
            if labels.dtype.kind == "f" and not np.isfinite(labels).all():
                raise Refusal("y contains NaN or infinity.")
            check_classification_targets(labels)
        if len(labels) != rows:
            raise Refusal(f"There are {rows} samples but {len(labels)} labels.")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise Refusal("A classifier needs at least two classes, but y has only one class.")
        return codes


class SingleKernelClassifier(Classifier):
    """A classifier whose scores are Σ_i dual_coef_[·, i] · k(x_i, x) + intercept_."""

    kernel: KernelFunction | str | None
    kernel_: KernelFunction

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_precomputed(self.kernel)
        return tags

    def _prepare(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
        """The checked rows, their kernel matrix and the labels' codes."""
        if is_precomputed(self.kernel):
            rows = validate_data(self, X, dtype=np.float64, ensure_all_finite=False)
            K = as_gram(rows, "The precomputed matrix")
            return rows, K, self._learn_classes(y, len(rows))
        rows = validate_data(self, X, dtype=np.float64, order="C")
        codes = self._learn_classes(y, len(rows))
        kernel = RBF(scaled_gamma(rows)) if self.kernel is None else self.kernel
        if not callable(kernel):
            raise Refusal(f"kernel must be a kernel such as RBF(1.0), or 'precomputed', not {kernel!r}.")
        self.kernel_ = kernel
        return rows, training_matrix(kernel, rows), codes

    def _keep(self, rows: Array, coefficients: Array, intercepts: ArrayLike) -> None:
        """Store the model, given one row of `coefficients` for each binary problem."""
        self.support_ = np.flatnonzero(coefficients.any(axis=0))
        self.support_vectors_ = np.empty((0, 0)) if is_precomputed(self.kernel) else rows[self.support_]
        self.dual_coef_ = coefficients[:, self.support_]
        self.intercept_ = np.asarray(intercepts)

    def _scores(self, X: ArrayLike) -> Array:
        """One column for each binary problem."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        if is_precomputed(self.kernel):
            return rows[:, self.support_] @ self.dual_coef_.T + self.intercept_
        return expand(self.kernel_, rows, self.support_vectors_, self.dual_coef_.T) + self.intercept_
