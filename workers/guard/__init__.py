"""Whether an action may go ahead."""
