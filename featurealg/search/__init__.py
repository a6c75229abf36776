"""Exact search, explanations and the entailment graph."""
