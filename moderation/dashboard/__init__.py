"""How the model and the team are doing."""
