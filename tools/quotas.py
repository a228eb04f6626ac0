"""Limits on runs and LLM spend. The counters are in the database, so that every worker shares them."""

from sqlalchemy import case, select

from rules.settings import settings
from tools.caller import Caller
from tools.clock import now
from tools.database import reading, upsert, writing
from tools.schema import quotas

UNPRICED_CALL_USD = 0.005  # what a call to a model with no known price counts for
ALL_GUESTS = "guests"  # anyone can get a new guest token, so guests also share one allowance


def take_run(caller: Caller) -> bool:
    """Counts a run, and says whether it is within this hour's limits."""
    hour = f"{now():%Y-%m-%dT%H}"
    if _add(f"runs:customer:{caller.customer_id}", hour, 1) > settings().customer_runs_per_hour:
        return False
    return caller.signed_in or _add(f"runs:{ALL_GUESTS}", hour, 1) <= settings().guest_runs_per_hour


def llm_allowed(caller: Caller) -> bool:
    today = select(quotas.c.used).where(quotas.c.period == str(now().date()))
    with reading() as connection:
        return all(
            (connection.scalar(today.where(quotas.c.name == name)) or 0) < limit
            for name, limit in _llm_limits(caller).items()
        )


def spend_on_llm(caller: Caller, calls: int, cost_usd: float | None) -> None:
    for name in _llm_limits(caller):
        _add(name, str(now().date()), calls * UNPRICED_CALL_USD if cost_usd is None else cost_usd)


def _llm_limits(caller: Caller) -> dict[str, float]:
    limits = {f"llm:customer:{caller.customer_id}": settings().customer_llm_usd_per_day}
    return limits if caller.signed_in else limits | {f"llm:{ALL_GUESTS}": settings().guest_llm_usd_per_day}


def _add(name: str, period: str, amount: float) -> float:
    used = case((quotas.c.period == period, quotas.c.used + amount), else_=amount)
    insert = upsert(quotas).values(name=name, period=period, used=amount)
    count = insert.on_conflict_do_update(index_elements=["name"], set_={"period": period, "used": used})
    with writing() as connection:
        return float(connection.execute(count.returning(quotas.c.used)).scalar_one())
