"""The item store behind the LangGraph store. Its items are not memories."""
