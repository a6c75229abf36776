"""Checking claims against documents, and auditing lists of statements."""
