"""What acts on the world: orders, payments, the refund ledger, tickets and help search."""
