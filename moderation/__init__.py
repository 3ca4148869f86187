"""The Django app: everything that people and programs talk to."""
