"""What a caller does with runs: send, wait, answer, read and inspect."""
