"""Pure functions from a frozen settings record to a result record."""
