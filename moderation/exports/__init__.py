"""Comments and reviews as files."""
