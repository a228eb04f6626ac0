"""What a message says: its words, and the orders and products that it names."""
