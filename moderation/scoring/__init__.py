"""The app's side of scoring: the backlog, the live scorer's client, and health."""
