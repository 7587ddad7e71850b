"""The loop: its order, one step, the two runners, admission and recovery."""
