# The TINA paper's Table 6.
model: FacebookAI/roberta-base
dataset: tina/mnli-aug
rules: tina
epochs: 3
batch_size: 32
learning_rate: 2.0e-5
weight_decay: 0.0
