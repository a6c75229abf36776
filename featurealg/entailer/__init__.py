"""Learned judgments of words and phrases: the entailer, the verdict and hypernyms."""
