"""Comments as received, and what a model predicted for them."""
