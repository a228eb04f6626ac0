import pytest

from rules.errors import InputError

PRIVATE = ("Where is order 1001? My name is First Last, buyer@example.com, card 4242 4242 4242 4242", "tracking")


def writes(hosted):
    return [request for request in hosted.requests if request[0] != "GET"]


def test_a_second_sync_changes_nothing(evals, hosted):
    assert "support-graph-routing: 720 added, 0 removed." in evals("sync").stdout
    assert {"dev", "test"} <= {row["metadata"]["dataset_split"][0] for row in hosted.examples.values()}
    before = writes(hosted)
    assert evals("sync").stdout.count("0 added, 0 removed") == len(hosted.datasets) == 5
    assert writes(hosted) == before


def test_sync_follows_edits_and_keeps_rows_added_in_langsmith(evals, hosted, tickets):
    evals("sync", *tickets(("a", "agent"), ("a", "agent"), ("b", "agent"), ("theirs", "agent")))
    list(hosted.examples.values())[-1]["metadata"] = {}
    assert "1 added, 2 removed" in evals("sync", *tickets(("a", "agent"), ("b", "refunds"))).stdout
    rows = [(row["inputs"]["text"], *row["outputs"]["routes"]) for row in hosted.examples.values()]
    assert rows == [("a", "agent"), ("theirs", "agent"), ("b", "refunds")]


def test_upload_makes_an_experiment_a_system_with_nothing_personal(evals, hosted, tickets):
    assert evals("run", "--upload", *tickets(PRIVATE, ("I want to speak to a human", "agent"))).exit_code == 0
    sessions = {session["extra"]["metadata"]["system"]: session for session in hosted.sessions.values()}
    assert list(sessions) == ["cascade", "keywords", "llm_router", "llm_agent"]
    assert {"commit", "model", "intent_precision", "versions"} <= set(sessions["cascade"]["extra"]["metadata"])

    def scores(system, key):
        given = (note for note in hosted.feedback if note["session_id"] == sessions[system]["id"])
        return sorted(note["score"] for note in given if note["key"] == key)

    assert (scores("cascade", "right"), scores("cascade", "accuracy")) == ([0, 1], [0.5])
    assert scores("llm_agent", "right") == scores("llm_agent", "accuracy") == []
    assert scores("llm_agent", "llm_calls") == [2, 2, 2]  # each row's, and their mean
    assert {run.get("reference_example_id") for run in hosted.runs.values()} - {None} == set(hosted.examples)
    assert "triage" in {run["name"] for run in hosted.runs.values()}
    assert "llm" not in {run["run_type"] for run in hosted.runs.values()}
    sent = b"".join(body for *_, body in hosted.requests)
    assert b"Where is order 1001" in sent
    assert not any(secret in sent for secret in (b"Last", b"buyer@example", b"4242 4242"))


@pytest.mark.parametrize("command", [["sync"], ["run", "--upload"]])
def test_with_no_key_it_says_what_to_set(evals, command):
    with pytest.raises(InputError, match="LANGSMITH_API_KEY"):
        evals(*command)
