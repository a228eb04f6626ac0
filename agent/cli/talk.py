"""Commands for trying the graph."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import typer

from agent.cli import app

Customer = Annotated[str | None, typer.Option(help="Whom to talk as. The demo shop has a default.")]


@app.command()
def chat(customer: Customer = None) -> None:
    """Chat in the terminal, with each turn's route, decider, time and cost."""
    from time import perf_counter
    from uuid import uuid4

    from langgraph.checkpoint.memory import InMemorySaver

    from agent.graph import builder
    from rules.triage.cascade import providers
    from tools.settlement import reconcile

    reconcile()
    providers()
    graph: Any = builder.compile(checkpointer=InMemorySaver())
    thread, seen = {"configurable": {"thread_id": str(uuid4())}}, 0
    for line in _typed_lines():
        started = perf_counter()
        state = graph.invoke({"messages": [("user", line)]}, thread, context={"customer_id": customer})
        milliseconds = (perf_counter() - started) * 1000
        for message in state["messages"][seen + 1 :]:
            typer.echo(f"{message.name or 'bot'}> {message.text}")
        seen, history = len(state["messages"]), state["history"]
        cost = history["summary"]["cost_usd"]
        facts = [history["route"], _decider(state["decisions"]["intent"]), f"{milliseconds:.0f} ms"]
        facts += [f"{history['summary']['llm_calls']} LLM calls", "cost unknown" if cost is None else f"${cost:.5f}"]
        typer.secho(f"[{' | '.join(facts)}]\n", dim=True)


@app.command()
def explain(message: str, customer: Customer = None) -> None:
    """Show what each provider answers about a first message, and why it takes its route. Acts on nothing."""
    from langchain_core.messages import HumanMessage
    from langgraph.runtime import Runtime

    from agent.nodes.triage import triage
    from agent.state import Context

    context = Context(customer_id=customer) if customer else Context()
    state = triage({"messages": [HumanMessage(message, id="explain")]}, Runtime(context=context))
    for step in state["history"]["steps"]:
        typer.secho(f"{step['name']} ({step['ms']:.2f} ms) {step.get('error', '')}", bold=True)
        for question, decision in step.get("answers", {}).items():
            answer = f"{decision['value']}: {decision['status']}, {_decider(decision)}" if decision else "no answer"
            typer.echo(f"  {question:12} {answer}")
    for request in state["work"]["requests"]:
        intent = request["decisions"]["intent"]
        why = f"decided by {_decider(intent)}" if intent["accepted"] else "the default, as no provider was sure"
        typer.echo(f"Route: {request['route']}, {why}.")
    if problem := state["work"].get("problem"):
        typer.echo(f"The message cannot be read, and gets the reply {problem}.")


@app.command()
def draw(as_json: Annotated[bool, typer.Option("--json", help="JSON instead of Mermaid.")] = False) -> None:
    """Print the graph as Mermaid or JSON."""
    from agent.graph import graph

    drawing = graph.get_graph()
    typer.echo(json.dumps(drawing.to_json(), indent=2) if as_json else drawing.draw_mermaid(with_styles=False))


def _typed_lines() -> Iterator[str]:
    if sys.stdin.isatty():
        typer.echo('Try "Where is my order?". Ctrl-D ends the chat.')
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("you> ")).strip().lower() not in ("quit", "exit"):
            if not sys.stdin.isatty():
                typer.echo(line)
            yield line


def _decider(decision: dict[str, Any]) -> str:
    confidence = "" if decision["confidence"] is None else f" {decision['confidence']:.2f}"
    return f"{decision['provider']}{confidence}" if decision["provider"] else "nobody"
