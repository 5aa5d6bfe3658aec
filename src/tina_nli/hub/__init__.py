"""Cards, and uploads to the Hugging Face Hub."""
