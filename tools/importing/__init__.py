"""`support-graph import`. Start at loader.py."""
