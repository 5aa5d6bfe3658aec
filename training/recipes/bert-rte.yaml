# The TINA paper's Table 6.
model: google-bert/bert-base-cased
dataset: tina/rte-aug
rules: tina
epochs: 50
batch_size: 8
learning_rate: 2.0e-5
weight_decay: 0.0
