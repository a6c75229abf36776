"""Words to phrase vectors, and the scoring of pairs of phrases."""
