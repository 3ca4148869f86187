"""Read comments from files as people save them. Knows nothing of the database."""
