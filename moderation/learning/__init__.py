"""Model versions, retraining runs, and the gate between them."""
