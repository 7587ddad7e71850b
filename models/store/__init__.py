"""The items of the LangGraph store."""
