"""The quadratic solver behind every SVM, margin and radius."""

from idk.qp.solver import Problem, Solution, solve

__all__ = ["Problem", "Solution", "solve"]
