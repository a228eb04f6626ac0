"""The LLM agent, and the check of its drafts."""
