import os
import subprocess
import sys

from tests.fakes.langsmith import KEY, FakeLangSmith

TURN = """
from langchain_core.tracers.langchain import wait_for_all_tracers
from agent.graph import graph
graph.invoke({"messages": [("user", "Which teapot suits a small kitchen? My card is 4242 4242 4242 4242")]})
wait_for_all_tracers()
"""


def test_a_turn_is_one_trace_with_its_steps_and_no_card_number(llm, tmp_path):
    with FakeLangSmith().running() as langsmith:
        env = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": langsmith.url, "LANGSMITH_API_KEY": KEY}
        env |= {name.upper(): value for name, value in llm.settings.items()} | {"GLINER_MODEL": "off"}
        subprocess.run([sys.executable, "-c", TURN], env=os.environ | env, cwd=tmp_path, check=True)
    runs = langsmith.runs.values()
    assert {run["name"] for run in runs} >= {"triage", "rules", "classifier", "agent", "search_help", "ChatOpenAI"}
    assert len({run["trace_id"] for run in runs}) == 1
    sent = b"".join(body for _, _, body in langsmith.requests)
    assert b"card ending 4242" in sent and b"4242 4242" not in sent
