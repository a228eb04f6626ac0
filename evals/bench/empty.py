"""The yardstick: a graph of one node that does nothing but reply."""

from langgraph.graph import START, MessagesState, StateGraph

builder = StateGraph(MessagesState)
builder.add_node("reply", lambda state: {"messages": [("ai", "Hello.")]})
builder.add_edge(START, "reply")

graph = builder.compile()
