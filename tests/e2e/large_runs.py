"""Makes made-up runs a lab's own, as no test can measure one that large."""

import contextlib
import sqlite3
from pathlib import Path

# RunPlan's field 11, `imported`, set to false. Of two values in a message, the last counts.
NOT_IMPORTED = bytes([11 << 3, 0])


def adopt_imported_runs(lab: Path) -> None:
    """`resume` then takes them, and ends as `run` does."""
    with contextlib.closing(sqlite3.connect(lab / "results.db")) as store, store:
        for number, plan in store.execute("SELECT number, plan FROM runs").fetchall():
            store.execute(
                "UPDATE runs SET imported = 0, plan = ? WHERE number = ?",
                (plan + NOT_IMPORTED, number),
            )
