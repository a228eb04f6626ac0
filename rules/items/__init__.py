"""Which of an order's items a customer wants refunded, and how many. Start at choice.py."""
