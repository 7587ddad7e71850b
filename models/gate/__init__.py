"""The gate's tables: the ledger, asks, limits, halts and history."""
