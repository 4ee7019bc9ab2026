"""The two sources' experiments. Each has a settings record, a `plan` of tasks, and a `summarise`."""
