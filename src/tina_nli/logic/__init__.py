"""Labels, the probabilistic definition of entailment, and the rules that follow from it."""
