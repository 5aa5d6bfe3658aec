# Sized for training/accelerate/a100-8.yaml: 128 rows on each GPU, where the paper's recipes give 1
# to 4. It has not been run, so the rate is an estimate.
model: microsoft/deberta-v3-base
dataset: tina/snli-aug,tina/mnli-aug,tina/rte-aug
epochs: 2
batch_size: 1024
learning_rate: 8.0e-5
weight_decay: 0.01
holdout: 0.005
save_every: 1000
