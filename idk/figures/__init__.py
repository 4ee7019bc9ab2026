"""Pure functions from a result record to a Plotly figure."""
