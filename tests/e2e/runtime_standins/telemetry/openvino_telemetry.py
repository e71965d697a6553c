"""In place of OpenVINO's telemetry. It sends nothing, and leaves a sign that it was imported."""

from pathlib import Path

(Path.home() / "telemetry").touch()
raise ImportError("so OpenVINO takes its own stub")
