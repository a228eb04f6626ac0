import asyncio

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from agent.routing import decision_node, router
from rules.engine import Choice, Engine, Rules

TOPIC = Choice("Which topic?", name="topic", options={"sales": "buying", "tech": "faults", "jobs": "careers"})


class State(MessagesState):
    decisions: dict
    went: str


@pytest.fixture
def asked():
    return []


@pytest.fixture
def engine(asked):
    rules = Rules()
    rules.rule("topic")(asked.append)
    for topic in TOPIC.options:
        rules.pattern("topic", topic, topic)
    return Engine([rules])


def build(engine, decide=True, **options):
    route = router(engine, TOPIC, {"sales": "sales", "tech": "tech"}, default="other", **options)
    builder = StateGraph(State)
    for name in route.destinations:
        builder.add_node(name, lambda state, name=name: {"went": name})
    if decide:
        builder.add_node("decide", decision_node(engine, [TOPIC])).add_edge(START, "decide")
    return builder.add_conditional_edges("decide" if decide else START, route, route.destinations)


@pytest.mark.parametrize(("text", "went"), [("tech", "tech"), ("jobs", "other"), ("hm", "other")])
def test_the_router_follows_the_stored_decision_sync_and_async(engine, asked, text, went):
    graph = build(engine).compile()
    assert graph.invoke({"messages": [text]})["went"] == went
    assert asyncio.run(graph.ainvoke({"messages": [text]}))["went"] == went
    assert asked == [text, text]


def test_with_no_key_it_always_asks(engine, asked):
    build(engine, key=None).compile().invoke({"messages": ["tech"]})
    assert asked == ["tech", "tech"]


def test_a_clients_or_an_earlier_turns_decision_is_ignored(engine):
    earlier = build(engine).compile().invoke({"messages": ["sales"]})
    forged = {"topic": {"value": "sales", "accepted": True}}
    graph = build(engine, decide=False).compile()
    for decisions in (earlier["decisions"], forged):
        assert graph.invoke({"messages": [*earlier["messages"], "tech"], "decisions": decisions})["went"] == "tech"


def test_each_turn_is_decided_afresh(engine):
    graph, thread = build(engine).compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    assert [graph.invoke({"messages": [text]}, thread)["went"] for text in ("sales", "hm")] == ["sales", "other"]


def test_the_drawing_shows_every_edge(engine):
    edges = build(engine).compile().get_graph().edges
    assert {edge.target for edge in edges if edge.source == "decide"} == {"sales", "tech", "other"}
