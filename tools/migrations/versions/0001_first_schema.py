"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _log_table(
        "deliveries",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("payload", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("delivered_at", sa.DateTime()),
    )
    op.create_index("ix_deliveries_due_at", "deliveries", ["due_at"])
    op.create_table(
        "orders",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("placed_at", sa.Date(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("items", sa.JSON(), nullable=False),
        sa.Column("paid", sa.BigInteger(), nullable=False),
        sa.Column("refunded", sa.BigInteger(), nullable=False),
        sa.Column("delivered_at", sa.Date()),
        sa.Column("eta", sa.Date()),
        sa.Column("shipments", sa.JSON(), nullable=False),
        sa.Column("payment_ids", sa.JSON(), nullable=False),
        sa.Column("cancellable", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("orders_by_customer", "orders", ["customer_id", "placed_at"])
    op.create_table(
        "quotas",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("period", sa.Text(), nullable=False),
        sa.Column("used", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    _log_table(
        "refunds",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("order_id", sa.Text(), nullable=False),
        sa.Column("order_status", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("items", sa.JSON(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("charge_id", sa.Text()),
        sa.Column("requested_amount", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("provider", sa.Text()),
        sa.Column("reference", sa.Text()),
        sa.Column("released_at", sa.DateTime()),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.CheckConstraint("amount > 0 AND amount <= requested_amount", name="amount_in_range"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("ix_refunds_customer_id", "refunds", ["customer_id"])
    op.create_index("ix_refunds_order_id", "refunds", ["order_id"])
    op.create_index("refunds_by_release", "refunds", ["automatic", "released_at"])
    op.create_index("refunds_by_status", "refunds", ["status", "id"])
    _log_table(
        "tickets",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("contact", sa.Text()),
        sa.Column("status", sa.Text(), nullable=False),
    )
    op.create_index("tickets_by_conversation", "tickets", ["customer_id", "conversation_id"])
    op.create_index("tickets_by_status", "tickets", ["status", "id"])
    _log_table(
        "turns",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("guess", sa.Text()),
        sa.Column("unsure", sa.Boolean(), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("llm_calls", sa.Integer(), nullable=False),
        sa.Column("cost_usd", sa.Float()),
    )
    op.create_index("turns_by_conversation", "turns", ["customer_id", "conversation_id"])
    op.create_index("turns_to_label", "turns", ["unsure", "label", "id"])
    _log_table(
        "audit",
        sa.Column("refund_id", sa.Integer(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["refund_id"], ["refunds.id"]),
    )
    op.create_index("ix_audit_refund_id", "audit", ["refund_id"])
    _log_table(
        "notices",
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("conversation_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("refund_id", sa.Integer()),
        sa.Column("told", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["refund_id"], ["refunds.id"]),
    )
    op.create_index("notices_by_customer", "notices", ["customer_id", "told"])
    op.create_table("erasures", sa.Column("conversation_id", sa.Text(), nullable=False))
    op.create_table(
        "marks",
        sa.Column("conversation_id", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "totals", sa.Column("name", sa.Text(), primary_key=True), sa.Column("total", sa.Float(), nullable=False)
    )
    _make_audit_append_only()
    _keep_totals()


def _log_table(name: str, *parts: sa.schema.SchemaItem) -> None:
    first = sa.Column("id", sa.Integer(), primary_key=True), sa.Column("created_at", sa.DateTime(), nullable=False)
    op.create_table(name, *first, *parts, sqlite_autoincrement=True)


def _make_audit_append_only() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for change in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER audit_no_{change} BEFORE {change} ON audit "
                "BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END"
            )
        return
    op.execute(
        "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$"
    )
    op.execute(
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
        "EXECUTE FUNCTION refuse_audit_change()"
    )


def _keep_totals() -> None:
    def mark(name: str, when: str = "TRUE") -> str:
        return f"INSERT INTO marks SELECT NEW.conversation_id, {name} WHERE {when} ON CONFLICT DO NOTHING;"

    def add(name: str, amount: str, when: str = "TRUE") -> str:
        return (
            f"INSERT INTO totals SELECT {name}, {amount} WHERE {when} "
            "ON CONFLICT (name) DO UPDATE SET total = totals.total + excluded.total;"
        )

    def needs_person(when: str = "TRUE") -> str:
        return mark("'conversations'", when) + mark("'person'", when)

    refund = needs_person("NEW.status = 'pending_approval'")
    refund += add("'refunded:' || NEW.currency", "NEW.amount", "NEW.status = 'paid'")
    triggers = {
        ("INSERT", "marks"): add("NEW.name", "1"),
        ("INSERT", "turns"): mark("'conversations'")
        + mark("'route:' || NEW.route")
        + mark("'llm'", "NEW.llm_calls > 0")
        + add("'llm_usd'", "NEW.cost_usd", "NEW.cost_usd > 0")
        + add("'unpriced_turns'", "1", "NEW.cost_usd IS NULL"),
        ("INSERT", "tickets"): needs_person(),
        ("INSERT", "refunds"): refund,
        ("UPDATE", "refunds"): refund + add("'refunded:' || OLD.currency", "-OLD.amount", "OLD.status = 'paid'"),
    }
    for (change, table), body in triggers.items():
        name = f"count_{table}_{change.lower()}"
        trigger = f"CREATE TRIGGER {name} AFTER {change} ON {table} FOR EACH ROW"
        if op.get_bind().dialect.name == "sqlite":
            op.execute(f"{trigger} BEGIN {body} END")
        else:
            op.execute(
                f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$"
            )
            op.execute(f"{trigger} EXECUTE FUNCTION {name}()")
