"""The support graph. Wiring only: each node is a file in agent/nodes."""

from langgraph.graph import END, START, StateGraph

from agent.nodes.agent import agent
from agent.nodes.handoff import handoff
from agent.nodes.refunds import refunds
from agent.nodes.tracking import tracking
from agent.nodes.triage import triage
from agent.route_node import route_node
from agent.routing import router
from agent.startup import prepare
from agent.state import Context, Input, Output, State
from rules.questions import INTENT
from rules.triage.cascade import engine

prepare()

# An option of INTENT, and the function that handles it.
ROUTES = {
    "tracking": tracking,
    "refunds": refunds,
    "handoff": handoff,
    "agent": agent,
}

route = router(engine, INTENT, {name: name for name in ROUTES}, default="agent")

builder = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
builder.add_node("triage", triage)
builder.add_edge(START, "triage")
builder.add_conditional_edges("triage", route, route.destinations)
for name, handle in ROUTES.items():
    builder.add_node(name, route_node(handle))
    builder.add_edge(name, END)

graph = builder.compile(name="support")
