# The defaults of `tina harden`. docs/results.md shows what each ingredient buys.
max_steps: 400
epochs: 3
learning_rate: 4.0e-5
freeze_layers: 0
distil: 0.7
blend: 0.7
balance: true
holdout: 0.03
guard: 0.02
test_share: 0.1
evaluate_before: true
