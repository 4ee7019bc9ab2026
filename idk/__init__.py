"""Deep kernels, SVMs and multiple kernel learning."""
