"""Training, from public data (a recipe) or from a live model (fine-tuning)."""
