"""What waits for a moderator, in which order, and who holds it."""
