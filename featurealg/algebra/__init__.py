"""Supports, vectors and spaces, and the operations on them."""
