"""Entailment between sentences: a parse becomes a tree, a tree gets polarities, and two trees get a judgment."""
