"""Break a working site, and check that it loses nothing and finishes by itself."""
