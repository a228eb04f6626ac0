"""Which route a message takes. Start at cascade.py."""
