# The TINA paper's Table 6.
model: FacebookAI/roberta-base
dataset: tina/rte-aug
rules: tina
epochs: 10
batch_size: 16
learning_rate: 2.0e-5
weight_decay: 0.0
