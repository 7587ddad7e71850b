"""Taking a run through the groups: on a worker, inline, as a preview or as a replay."""
