# The TINA paper's Table 7.
model: facebook/bart-base
dataset: tina/mnli-aug
rules: tina
epochs: 10
batch_size: 32
learning_rate: 2.0e-5
weight_decay: 0.0
holdout: 0.1
