"""From a tree to a draft of its meaning. Each reader adds one kind of construction to the one before it."""
