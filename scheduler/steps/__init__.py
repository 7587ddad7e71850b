"""The steps that the cycles are made of. Each can be cut short and run again."""
