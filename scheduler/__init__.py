"""The subconscious: the cycles that keep memory healthy, and their schedule."""
