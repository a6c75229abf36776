"""Learners over match scores: the graph, its summary and the generic ones. They know nothing of words."""
