"""A stand-in for Google's Perspective API."""
