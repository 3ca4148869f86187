"""Files of comments: reading, importing, progress."""
