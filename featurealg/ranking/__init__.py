"""Learning to rank entailment from few labels."""
