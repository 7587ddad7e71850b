"""The rules of English. Code outside `reading` gets their results from a `Reading`."""
