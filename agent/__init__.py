"""The LangGraph app."""
