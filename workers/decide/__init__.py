"""What to do, and how sure that is."""
