"""Holds the store against the witness's record of the rounds that ran."""

import collections
import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from machines import Coordinator, Harm, Machine
from messages import message
from witness_record import WitnessedRound, read_record, token_of

Findings = Iterator[str]


def stored_events(store: Path, run_id: str, device: str) -> list[Any]:
    with contextlib.closing(sqlite3.connect(store)) as database:
        rows = database.execute(
            "SELECT event FROM events JOIN jobs ON job = number"
            " WHERE run_id = ? AND device = ? ORDER BY sequence",
            (run_id, device),
        )
        return [message("Event").FromString(blob) for (blob,) in rows]


def token_in(stored_round: Any) -> int:
    (sample_s,) = stored_round.samples_s
    return token_of(sample_s)


def audit_rounds(ran: list[WitnessedRound], stored: list[Any], harm: Harm) -> Findings:
    """For one job on one device."""
    tokens = [token_in(one) for one in stored]
    counts = collections.Counter(tokens)
    finished = {one.token: one for one in ran if one.ended}
    for token, count in counts.items():
        if count > 1:
            yield f"doubled: round {token} is stored {count} times"
    for one, token in zip(stored, tokens, strict=True):
        if token not in finished or finished[token].case != one.case_id:
            yield f"invented: round {token} did not run as case {one.case_id}"
    # An agent that falls may not have journalled its last round, and then runs
    # it again. Once it has begun another, there is no such excuse.
    last_of_lives = {one.agent_pid: one.token for one in ran}.values()
    missing = [t for t in finished if t not in counts and t not in harm.killed_rounds]
    excused = [token for token in missing if token in last_of_lives][: harm.agent_falls]
    for token in missing:
        if token not in excused:
            yield f"lost: round {token} finished and is not stored"
    if [t for t in finished if t in counts] != [t for t in counts if t in finished]:
        yield "disordered: the rounds are not stored as they ran"


def is_explained(result: Any, ran: list[WitnessedRound], harm: Harm) -> bool:
    """Whether the harness gave the case this very reason to fail."""
    reason = result.get("reason", "")
    if "SIGKILL" in reason and result["status"] == "failed":
        return any(one.case == result["case_id"] and one.token in harm.killed_rounds for one in ran)
    return "went down twice" in reason and harm.agent_falls >= 2


def audit_result(
    result: Any, wanted: int, ran: list[WitnessedRound], stored: list[Any], harm: Harm
) -> Findings:
    name = result["case_id"]
    own = [one for one in stored if one.case_id == name]
    if [one.block for one in own] != list(range(len(own))):
        yield f"misnumbered: case {name} has the blocks {[one.block for one in own]}"
    if result["status"] != "ok":
        if not is_explained(result, ran, harm):
            yield f"failed: case {name} is {result['status']}: {result.get('reason')}"
        return
    if len(own) != wanted:
        kind = "lost" if len(own) < wanted else "doubled"
        yield f"{kind}: case {name} has {len(own)} of {wanted} rounds"
    if [token_of(one["samples_s"][0]) for one in result["rounds"]] != list(map(token_in, own)):
        yield f"misreported: results.json and the store differ on case {name}"


def audit_job(run: Coordinator, machine: Machine, store: Path) -> Findings:
    assert run.run_id and run.results
    report = json.loads(run.results.read_text())
    events = stored_events(store, run.run_id, machine.name)
    stored = [event.round for event in events if event.HasField("round")]
    ran = [one for one in read_record(machine.record) if one.job == run.run_id]
    yield from audit_rounds(ran, stored, machine.harm)
    if [event.sequence for event in events] != list(range(1, len(events) + 1)):
        yield "misnumbered: the events have a gap"
    if not events or not events[-1].HasField("job_finished"):
        yield "lost: the job's end is not stored"
    results = [result for result in report["results"] if result["device"] == machine.name]
    if len(results) != run.plan.cases:
        yield f"lost: {len(results)} results for {run.plan.cases} cases"
    for result in results:
        yield from audit_result(result, run.plan.rounds, ran, stored, machine.harm)
    tokens = set(map(token_in, stored))
    lives = {one.agent_pid for one in ran if one.token in tokens}
    noted = any(
        warning["kind"] == "agent_restarted" and warning.get("device") == machine.name
        for warning in report["warnings"]
    )
    if len(lives) > 1 and not noted:
        yield "unnoted: the agent restarted during the job, and the report does not say so"
    if noted and machine.harm.agent_falls == 0:
        yield "misreported: the report has a restart that never was"


def audit(runs: list[Coordinator], machines: dict[str, Machine], store: Path) -> Findings:
    with contextlib.closing(sqlite3.connect(store)) as database:
        if (verdict := database.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
            yield f"corrupt: {verdict}"
    for run in runs:
        for name in run.plan.devices:
            for finding in audit_job(run, machines[name], store):
                yield f"{finding} (run {run.run_id} on {name})"
    for name, machine in machines.items():
        for one in read_record(machine.record):
            if one.overlapped:
                yield f"shared: another round began on {name} during round {one.token}"
            if one.job not in [run.run_id for run in runs]:
                yield f"invented: {name} ran the job {one.job}, of which no user was told"


def tamper(store: Path, how: str) -> None:
    """Loses or doubles a stored round, to prove that the audit can fail."""
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        row = next(
            row
            for row, blob in database.execute("SELECT rowid, event FROM events").fetchall()
            if message("Event").FromString(blob).HasField("round")
        )
        if how == "lose":
            database.execute("DELETE FROM events WHERE rowid = ?", (row,))
        else:
            database.execute(
                "INSERT INTO events (job, epoch, sequence, case_id, event)"
                " SELECT job, epoch || '-again', sequence, case_id, event FROM events"
                " WHERE rowid = ?",
                (row,),
            )
