"""From marked examples to a model."""
