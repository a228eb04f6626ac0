"""Notices as chat messages. Their ids are stable, so a page that showed one early can skip it later."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage
from sqlalchemy import Row

from agent.replies import refund_status
from tools import ledger


def as_messages(notices: Sequence[Row[Any]]) -> list[AIMessage]:
    latest = {notice.refund_id: notice.id for notice in notices}
    return [
        AIMessage(refund_status(ledger.get(notice.refund_id)), id=f"notice-{notice.id}")
        if notice.refund_id
        else AIMessage(notice.text, id=f"notice-{notice.id}", name="staff")
        for notice in notices
        if not notice.refund_id or latest[notice.refund_id] == notice.id
    ]
