"""Prana: the admission queue, and the sweep that resends what has stalled."""
