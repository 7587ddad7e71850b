"""Optional advice from a language model. It refines within bounds, and nothing needs it."""
