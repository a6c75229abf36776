"""Meanings as expressions of sets, the worlds in which they hold, and proof. It knows no English."""
