"""A customer's conversation with the real graph, in-process."""

from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver

from agent.graph import builder
from tools import ledger


class Chat:
    def __init__(self, customer="demo"):
        self.graph = builder.compile(checkpointer=InMemorySaver())
        self.id = str(uuid4())
        self.run = {"config": {"configurable": {"thread_id": self.id}}, "context": {"customer_id": customer}}

    def say(self, *messages):
        """Sends each message as a turn, and returns the text that ends the thread."""
        for content in messages:
            self.state = self.graph.invoke({"messages": [{"role": "user", "content": content}]}, **self.run)
        return self.state["messages"][-1].text

    @property
    def route(self):
        return self.state["history"]["route"]

    @property
    def summary(self):
        return self.state["history"]["summary"]


def books():
    return [(row.order_id, row.amount, row.status) for row in ledger.where()]
