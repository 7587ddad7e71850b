"""Knowing when: the days that memories tell of, the timeline, and questions about a period."""
