"""The feature-based classifier of the Portuguese entailment paper, and features beyond it."""
