"""The outgoing webhook. An event is stored with the change that it reports, and sent later."""

import html
import logging
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, select

from rules.settings import settings
from tools.clock import now
from tools.database import locked, writing
from tools.schema import deliveries

log = logging.getLogger(__name__)

ATTEMPTS = 12  # the wait starts at 30 seconds and doubles, so about 17 hours in all
TIMEOUT_SECONDS = 10


def announce(connection: Connection, event: str, customer_id: str, text: str, facts: dict[str, Any]) -> None:
    if settings().webhook_url:
        # Slack reads &, < and > as markup, such as <!channel>, and would show previews of a customer's links.
        payload = {
            "text": html.escape(text, quote=False),
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }
        payload |= {"event": event, "at": f"{now().isoformat()}Z", "customer_id": customer_id, "data": facts}
        connection.execute(deliveries.insert(), {"customer_id": customer_id, "payload": payload})


def deliver_due() -> int:
    """Sends what is due, at least once, and returns how many got through. Stops at the first failure."""
    import httpx  # slow to import, and most commands never send

    logging.getLogger("httpx").addFilter(_omits_the_url)
    sent = 0
    while (url := settings().webhook_url) and (delivery := _claim()):
        try:
            headers = {"X-Delivery-Id": str(delivery.id)}
            httpx.post(str(url), json=delivery.payload, headers=headers, timeout=TIMEOUT_SECONDS).raise_for_status()
        except httpx.HTTPError as error:
            # The error's text holds the URL, which is a secret.
            cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
            log.warning(
                "Webhook delivery %s failed, try %s of %s: %s", delivery.id, delivery.attempts + 1, ATTEMPTS, cause
            )
            break
        with writing() as connection:
            done = deliveries.update().where(deliveries.c.id == delivery.id)
            connection.execute(done.values(due_at=None, delivered_at=now()))
        sent += 1
    return sent


def _omits_the_url(record: logging.LogRecord) -> bool:
    """httpx logs the URL of every request that it makes."""
    return str(settings().webhook_url) not in record.getMessage()


def _claim() -> Any:
    """Books the next attempt before making this one, so that two workers do not both send it."""
    with locked() as connection:
        due = select(deliveries).where(deliveries.c.due_at <= now()).order_by(deliveries.c.due_at).limit(1)
        if delivery := connection.execute(due).first():
            attempts = delivery.attempts + 1
            again = now() + timedelta(seconds=30 * 2**delivery.attempts) if attempts < ATTEMPTS else None
            claim = deliveries.update().where(deliveries.c.id == delivery.id)
            connection.execute(claim.values(attempts=attempts, due_at=again))
        return delivery
