model: FacebookAI/xlm-roberta-base
dataset: assin-pt,assin-br
rules: robust
epochs: 2
learning_rate: 3.0e-5
weight_decay: 0.01
warmup: 0.1
freeze_layers: 0
