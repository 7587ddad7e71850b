"""How well the run went, and its receipt."""
