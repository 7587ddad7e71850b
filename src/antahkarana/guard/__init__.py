"""`@mind.guard`: propose, claim, call and report, around a function."""
