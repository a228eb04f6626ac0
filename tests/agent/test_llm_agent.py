import asyncio
import json

import pytest

from tests.chat import Chat, books
from tests.fakes.openai import calls
from tools import tickets

OPEN_QUESTION = "Which of your teapots would suit a small kitchen?"
LIE = "I have refunded you 500."


def agent_requests(llm):
    return [request for request in llm.requests if "tools" in request]


def test_routine_turns_never_call_the_llm(llm):
    Chat().say("hi", "where's my order", "I want a refund", "the lamp", "it's cracked", "yes", "thanks")
    assert (books(), llm.requests) == ([("1002", 4250, "paid")], [])


def test_the_decider_routes_what_the_local_model_cannot(llm):
    llm.decision = {"intent": "tracking", "order": {"order_id": "1003", "product": None}}
    chat = Chat()
    assert "Order 1003" in chat.say("zxqv blorp wug frobnitz")
    assert (chat.state["decisions"]["intent"]["plane"], chat.summary["llm_calls"]) == ("llm", 1)
    assert "answer" not in llm.requests[0]["response_format"]["json_schema"]["schema"]["properties"]


def test_the_agent_uses_tools_as_the_customer_and_is_metered(llm):
    llm.script = [calls(("look_up_orders", {}), ("look_up_orders", {"order_id": "1007"})), "You paid $250.00 for it."]
    chat = Chat()
    assert chat.say(OPEN_QUESTION) == "You paid $250.00 for it."
    own, others = [message["content"] for message in llm.requests[-1]["messages"] if message["role"] == "tool"]
    assert "Espresso machine" in own and "no such order" in others
    assert chat.summary["llm_calls"] == len(llm.requests)
    assert chat.summary["cost_usd"] == pytest.approx(len(llm.requests) * 0.00015)
    assert [step["name"] for step in chat.state["history"]["steps"]].count("look_up_orders") == 2


def test_the_llm_can_propose_a_refund_but_only_the_customer_confirms_it(llm):
    ask = calls(("refund", {"order_id": "1002", "reason": "damaged", "items": {"bulb": 2}}))
    llm.script = [ask, ask, "Lo siento mucho."]
    chat = Chat()
    assert "$9.98" in chat.say("Hola, dos de las bombillas de mi pedido llegaron rotas")
    assert books() == []
    chat.say("sí")
    assert books() == [("1002", 998, "paid")]


def test_the_agent_can_open_a_ticket(llm):
    llm.script = [calls(("hand_off", {"summary": "teapots"})), "I've opened ticket 1 for you."]
    chat = Chat()
    assert "ticket 1" in chat.say(OPEN_QUESTION)
    assert tickets.current("demo", chat.id).subject == "teapots"


def test_a_failing_draft_is_retried_once_with_the_reason(llm):
    llm.script = [LIE, "Sorry, I don't know."]
    assert Chat().say(OPEN_QUESTION) == "Sorry, I don't know."
    assert "number 500" in llm.requests[-1]["messages"][-1]["content"]


def test_no_stream_and_no_state_shows_a_draft_or_the_deciders_json(llm):
    llm.script, llm.decision = [LIE], {"intent": "agent", "order": {"order_id": None, "product": None}}
    chat, message = Chat(), {"messages": [("user", "zxqv blorp wug frobnitz")]}
    modes = ["values", "updates", "messages", "custom", "debug", "tasks", "checkpoints"]

    async def watch():
        streamed = [part async for part in chat.graph.astream(message, **chat.run, stream_mode=modes, subgraphs=True)]
        return streamed, [event async for event in chat.graph.astream_events(message, **chat.run)]

    streamed, events = asyncio.run(watch())
    assert len(agent_requests(llm)) == 4
    assert "refunded you" not in repr([streamed, events, list(chat.graph.get_state_history(chat.run["config"]))])
    [reply] = [data[0].text for _, mode, data in streamed if mode == "messages"]
    assert "a person" in reply
    assert not [event for event in events if "chat_model" in event["event"]]


@pytest.mark.parametrize("fault", [500, 429, 60.0, "", calls(("no_such_tool", {}))])
def test_with_a_useless_llm_a_person_is_offered_and_orders_still_work(llm, configure, fault):
    configure(llm_timeout_seconds=4)
    llm.script, llm.decision = [fault], 500
    chat = Chat()
    assert "a person" in chat.say(OPEN_QUESTION)
    assert len(agent_requests(llm)) <= 4
    assert "Order 1001" in chat.say("where is my order")


def test_the_prompt_is_bounded_masked_and_free_of_old_tool_calls(llm):
    llm.script = [calls(("look_up_orders", {})), "Sorry, I don't know."]
    chat = Chat()
    chat.say(OPEN_QUESTION, *["where is 1001"] * 20, f"{OPEN_QUESTION} My card is 4242 4242 4242 4242")
    messages = llm.requests[-1]["messages"]
    assert len(messages) == 11
    assert not any("tool_calls" in message or message["role"] == "tool" for message in messages)
    assert "4242 4242" not in json.dumps(llm.requests)


def test_a_run_cancelled_mid_tool_leaves_a_thread_that_goes_on(llm):
    llm.script = [calls(("look_up_orders", {})), 1.0, "Sorry, I don't know."]
    chat = Chat()

    async def cancel():
        run = asyncio.create_task(chat.graph.ainvoke({"messages": [("user", OPEN_QUESTION)]}, **chat.run))
        while len(agent_requests(llm)) < 2:
            await asyncio.sleep(0.01)
        run.cancel()

    asyncio.run(cancel())
    assert chat.say("hello? and what about the kettles, are those any good?") == "Sorry, I don't know."
    assert {message["role"] for message in llm.requests[-1]["messages"]} == {"system", "user"}
