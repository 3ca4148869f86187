"""Forget a comment or an author, on request or with age."""
