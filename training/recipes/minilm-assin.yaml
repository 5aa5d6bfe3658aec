model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
dataset: assin-pt,assin-br
rules: robust
max_steps: 376
learning_rate: 1.0e-4
weight_decay: 0.01
warmup: 0.1
freeze_layers: 0
