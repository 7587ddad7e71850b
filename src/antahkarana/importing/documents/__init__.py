"""Turning documents into Markdown, and Markdown into pieces. It needs no server."""
