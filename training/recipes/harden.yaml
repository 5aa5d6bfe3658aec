# The defaults of `tina harden`.
max_steps: 400
epochs: 3
adapter_rank: 16
learning_rate: 6.0e-4
dropout: false
freeze_layers: 0
distil: 0.7
blend: 0.7
sample: true
balance: true
holdout: 0.03
guard: 0.02
test_share: 0.1
evaluate_rows: 1500
evaluate_before: true
