# The TINA paper's Table 6.
model: google-bert/bert-base-cased
dataset: tina/snli-aug
rules: tina
epochs: 3
batch_size: 32
learning_rate: 1.0e-5
weight_decay: 0.1
