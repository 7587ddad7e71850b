"""Documents: cut into pieces, revised, searched and cited. A piece is stored as a memory."""
