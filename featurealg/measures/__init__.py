"""The table of measures and the kernels that score pairs of rows."""
