# The defaults of `tina harden` with monotonicity data. The starting model has downward contexts
# backwards, so it takes more steps to teach, and averaging with it undoes more.
rules: robust
max_steps: 1200
epochs: 3
learning_rate: 7.0e-5
freeze_layers: 0
distil: 0.7
blend: 0.85
balance: true
holdout: 0.03
guard: 0.02
evaluate_before: true
