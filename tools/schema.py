"""The tables. Times are UTC. A change here needs a migration in migrations/versions."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

from tools.clock import now

REVISION = "0001"  # the newest migration

metadata = MetaData()


def _log_table(name: str, *parts: Column | Index | CheckConstraint) -> Table:  # type: ignore[type-arg]
    """A table whose rows are numbered and dated. A number is never used twice, even after a deletion."""
    created_at = Column("created_at", DateTime, nullable=False, default=now)
    return Table(name, metadata, Column("id", Integer, primary_key=True), created_at, *parts, sqlite_autoincrement=True)


orders = Table(
    "orders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("customer_id", Text, nullable=False),
    Column("placed_at", Date, nullable=False),
    Column("status", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("items", JSON, nullable=False),
    Column("paid", BigInteger, nullable=False),
    Column("refunded", BigInteger, nullable=False),
    Column("delivered_at", Date),
    Column("eta", Date),
    Column("shipments", JSON, nullable=False),
    Column("payment_ids", JSON, nullable=False),
    Column("cancellable", Boolean, nullable=False),
    Index("orders_by_customer", "customer_id", "placed_at"),
)

refunds = _log_table(
    "refunds",
    Column("key", Text, nullable=False, unique=True),
    Column("order_id", Text, nullable=False, index=True),
    Column("order_status", Text, nullable=False),
    Column("customer_id", Text, nullable=False, index=True),
    Column("conversation_id", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("reason", Text),
    Column("items", JSON, nullable=False),
    Column("description", Text, nullable=False),
    Column("charge_id", Text),
    Column("requested_amount", BigInteger, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("currency", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("rule", Text, nullable=False),
    Column("note", Text),
    Column("provider", Text),  # the PAYMENTS back end that was asked to pay
    Column("reference", Text),
    Column("released_at", DateTime),  # when the money was cleared to go; limits count from then
    Column("automatic", Boolean, nullable=False),
    CheckConstraint("amount > 0 AND amount <= requested_amount", name="amount_in_range"),
    Index("refunds_by_status", "status", "id"),
    Index("refunds_by_release", "automatic", "released_at"),
)

# Triggers refuse UPDATE and DELETE, so it holds no free text that a customer could ask to have erased.
audit = _log_table(
    "audit",
    Column("refund_id", ForeignKey("refunds.id"), nullable=False, index=True),
    Column("actor", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("rule", Text, nullable=False),
)

tickets = _log_table(
    "tickets",
    Column("customer_id", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("contact", Text),
    Column("status", Text, nullable=False),
    Index("tickets_by_conversation", "customer_id", "conversation_id"),
    Index("tickets_by_status", "status", "id"),
)

# What a customer is yet to be told, or was: a staff reply (`text`), or a refund's outcome (`refund_id`).
notices = _log_table(
    "notices",
    Column("customer_id", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("text", Text),
    Column("refund_id", ForeignKey("refunds.id")),
    Column("told", Boolean, nullable=False, default=False),
    Index("notices_by_customer", "customer_id", "told"),
)

turns = _log_table(
    "turns",
    Column("customer_id", Text, nullable=False),
    Column("conversation_id", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("reply", Text, nullable=False),
    Column("route", Text, nullable=False),
    Column("guess", Text),  # the local model's best guess, where it was unsure
    Column("unsure", Boolean, nullable=False),
    Column("label", Text),  # the route that staff picked
    Column("llm_calls", Integer, nullable=False),
    Column("cost_usd", Float),
    Index("turns_by_conversation", "customer_id", "conversation_id"),
    Index("turns_to_label", "unsure", "label", "id"),
)

deliveries = _log_table(
    "deliveries",
    Column("customer_id", Text, nullable=False),
    Column("payload", JSON, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("due_at", DateTime, default=now, index=True),  # None once delivered or given up
    Column("delivered_at", DateTime),
)

# Threads of forgotten customers, until a server has deleted them.
erasures = Table("erasures", metadata, Column("conversation_id", Text, nullable=False))

quotas = Table(
    "quotas",
    metadata,
    Column("name", Text, primary_key=True),
    Column("period", Text, nullable=False),
    Column("used", Float, nullable=False),
)

# The console's overview, so that it never scans a large table. Triggers keep both (see the first migration):
# a conversation earns each mark once, and `totals` counts the marks and adds up money.
marks = Table(
    "marks",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    sqlite_with_rowid=False,
)
totals = Table("totals", metadata, Column("name", Text, primary_key=True), Column("total", Float, nullable=False))
