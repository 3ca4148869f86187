"""Tell outside systems what happened."""
