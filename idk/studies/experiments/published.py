"""The sources' own figures, quoted for comparison."""

TABLE_1 = {
    "cifar10": {"IDK": 81.8, "RBF": 81.8, "CS0": 81.63, "CS1": 82.49, "SPN": 83.96, "CKN": 82.18},
    "stl10": {"IDK": 62.6, "RBF": 61.7, "CS0": 62.3, "CS1": 52.0, "SPN": 62.3, "CKN": 62.32},
}
"""Accuracy in percent, from Heinemann, Livni, Eban, Elidan and Globerson, "Improper Deep Kernels", 2016."""

MKL_TABLE = {
    "audiology": {
        "Average": (99.99, 0.04, 6.08, 0.33),
        "EasyMKL": (99.99, 0.04, 5.99, 0.32),
        "RM-GD": (100.00, 0.00, 5.38, 0.25),
    },
    "primary-tumor": {
        "Average": (72.55, 4.37, 15.87, 1.30),
        "EasyMKL": (72.69, 4.30, 15.05, 0.87),
        "RM-GD": (74.58, 4.58, 14.31, 0.72),
    },
    "house-votes": {
        "Average": (99.11, 0.41, 8.90, 1.13),
        "EasyMKL": (99.10, 0.42, 8.90, 1.17),
        "RM-GD": (99.20, 0.41, 8.49, 1.13),
    },
    "spect": {
        "Average": (82.01, 3.14, 18.91, 1.32),
        "EasyMKL": (82.06, 3.02, 18.56, 1.15),
        "RM-GD": (83.39, 3.10, 17.53, 1.08),
    },
    "tic-tac-toe": {
        "Average": (98.82, 0.46, 73.39, 1.57),
        "EasyMKL": (99.04, 0.39, 70.93, 1.45),
        "RM-GD": (99.74, 0.20, 60.75, 1.49),
    },
}
"""Score, its spread, ratio and its spread, from Aiolli, "Kernels and representation", 2017."""
