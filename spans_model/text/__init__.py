"""From a comment as typed to the tokens that the network reads, and back to its characters."""
