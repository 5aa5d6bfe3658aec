"""Fine-tuning with accepted and rejected labels, on Accelerate."""
