"""What an operator manages: policies, keys, webhooks, budgets and cycles."""
