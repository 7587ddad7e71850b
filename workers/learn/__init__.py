"""What the run leaves for later ones."""
