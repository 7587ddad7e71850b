"""The layers. Each folder is one group: one task, one queue, one worker."""
