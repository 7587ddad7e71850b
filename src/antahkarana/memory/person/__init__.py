"""Knowing a person: their standing instructions, their facts, and what a message needs of them."""
