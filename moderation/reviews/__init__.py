"""What moderators decided, and the gold data that follows from it."""
