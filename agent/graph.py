"""The support graph. Wiring only: each node is a file in agent/nodes."""

from langgraph.graph import END, START, StateGraph

from agent.nodes.agent import agent
from agent.nodes.handoff import handoff
from agent.nodes.refunds import refunds
from agent.nodes.tracking import tracking
from agent.nodes.triage import triage
from agent.route_node import route_node
from agent.startup import prepare
from agent.state import Context, Input, Output, State

prepare()

# An option of INTENT, and the function that handles it.
ROUTES = {
    "tracking": tracking,
    "refunds": refunds,
    "handoff": handoff,
    "agent": agent,
}


def route(state: State) -> str:
    """Where triage sends the message's first request. Doubt goes to the agent, and so does an option with no node."""
    return name if (name := state["history"]["route"]) in ROUTES else "agent"


builder = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
builder.add_node("triage", triage)
builder.add_edge(START, "triage")
builder.add_conditional_edges("triage", route, list(ROUTES))
for name, handle in ROUTES.items():
    builder.add_node(name, route_node(handle))
    builder.add_edge(name, END)

graph = builder.compile(name="support")
