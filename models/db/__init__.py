"""Connections, migrations, and what all tables share."""
