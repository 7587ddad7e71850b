"""Reading a text, with no model and no database. Only this package knows any English.

`reader.read` is the one call. `words` has keywords and passages, and `masking` hides secrets.
"""
