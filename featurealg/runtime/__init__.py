"""Errors, the jit wrapper, and running blocks of work on threads or on Dask."""
