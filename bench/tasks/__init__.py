"""The task benchmark: Deskhand and its peers on the same office requests. docs/benchmark.md gives the method."""
