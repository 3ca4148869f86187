"""Every process that loads a model or does background work, and the commands that start them."""
