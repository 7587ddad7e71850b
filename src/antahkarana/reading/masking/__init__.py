"""What is taken out of a chat message before it is stored."""
