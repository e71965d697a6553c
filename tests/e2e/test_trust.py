"""Who may talk to whom, as an independent gRPC client sees it."""

import concurrent.futures
import os
import stat
import subprocess
import time
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from harness import SANITIZED, TINY_SUITE
from relay import NO_PROXY, connect


def check_health(agent, folder=None, role=None, service=""):
    with connect(agent, folder, role) as channel:
        return ask(channel, service)


def ask(channel, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    try:
        response = health_pb2_grpc.HealthStub(channel).Check(request, timeout=30)
    except grpc.RpcError as error:
        return error.code().name
    return health_pb2.HealthCheckResponse.ServingStatus.Name(response.status)


def test_health_can_be_watched_and_does_not_keep_the_agent_from_stopping(lab):
    agent = lab.add_agent("a")
    with connect(agent, lab.dir / "keys", "coordinator") as channel:
        assert ask(channel, "other") == "NOT_FOUND"
        watch = health_pb2_grpc.HealthStub(channel).Watch
        known, unknown = (watch(health_pb2.HealthCheckRequest(service=s)) for s in ("", "other"))
        assert next(known).status == health_pb2.HealthCheckResponse.SERVING
        assert next(unknown).status == health_pb2.HealthCheckResponse.SERVICE_UNKNOWN
        assert known.is_active()
        agent.process.terminate()
        assert agent.process.wait(30) == 0


def test_an_agent_answers_its_labs_coordinator_and_nobody_else(lab, other_lab):
    agent = lab.add_agent("a")
    lab.enroll("sibling", "127.0.0.1:1")
    other_lab.enroll("a", agent.address)

    assert check_health(agent, lab.dir / "keys", "coordinator") == "SERVING"
    assert check_health(agent, lab.dir / "keys", "coordinator", "boardbench.v1.Agent") == "SERVING"
    assert check_health(agent, other_lab.dir / "keys", "coordinator") == "UNAVAILABLE"
    assert check_health(agent, lab.root / "agents/sibling", "agent") == "UNAVAILABLE"
    assert check_health(agent) == "UNAVAILABLE"
    with grpc.insecure_channel(agent.address, [NO_PROXY]) as channel:
        assert ask(channel) == "UNAVAILABLE"


def test_a_coordinator_refuses_another_labs_agent(lab, other_lab):
    other_lab.enroll("a", lab.add_agent("a").address)
    result = other_lab.run(TINY_SUITE, code=1).result(status="unreachable")
    assert "not an agent of this lab" in result["reason"]


def test_a_device_is_known_by_its_name_and_not_its_address(lab):
    port = lab.add_agent("a").address.rpartition(":")[2]
    lab.enroll("a", f"localhost:{port}")
    lab.enroll("b", f"127.0.0.1:{port}")
    run = lab.run(TINY_SUITE, code=1)
    assert run.result(device="a")["status"] == "ok"
    assert "certificate of another device" in run.result(device="b", status="unreachable")["reason"]


def test_keys_are_private_whatever_the_umask(lab):
    lab.call("enroll", "a", "--address", "127.0.0.1:1", "--out", "a", umask=0)
    keys = {
        str(p.relative_to(lab.root)): stat.S_IMODE(p.stat().st_mode)
        for p in lab.root.rglob("*.key")
    }
    assert keys == {
        "lab/keys/ca.key": 0o600,
        "lab/keys/coordinator.key": 0o600,
        "a/agent.key": 0o600,
    }


@pytest.mark.skipif(SANITIZED, reason="libfaketime and the sanitizers must both be loaded first")
def test_a_board_whose_clock_says_1970_can_be_measured(lab):
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        pytest.skip("libfaketime is not installed")
    environment = {
        "LD_PRELOAD": str(library),
        "FAKETIME": f"-{int(time.time()) - 60}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    assert subprocess.check_output(["date", "-u", "+%Y"], env=os.environ | environment) == b"1970\n"
    lab.add_agent("a", environment=environment)
    assert lab.run(TINY_SUITE).results[0]["status"] == "ok"
    assert "believes that it is 1970" in lab.call("doctor", code=(0, 1)).stdout


@pytest.mark.parametrize("protocol", [0, 1, 99])
def test_an_agent_of_another_protocol_is_to_be_deployed_again(lab, protocol):
    advice = "run `boardbench deploy`"
    # DescribeResponse { version { release: "x", protocol } }
    version = b"\x0a\x01x" + bytes([0x10, protocol])
    describe = grpc.unary_unary_rpc_method_handler(lambda *_: bytes([0x0A, len(version)]) + version)
    service = grpc.method_handlers_generic_handler("boardbench.v1.Agent", {"Describe": describe})
    server = grpc.server(concurrent.futures.ThreadPoolExecutor(1), [service])
    lab.enroll("a", "127.0.0.1:1")
    own = [(lab.root / f"agents/a/agent.{kind}").read_bytes() for kind in ("key", "pem")]
    port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([own]))
    server.start()
    lab.callback(server.stop, 0)
    lab.enroll("a", f"127.0.0.1:{port}")

    assert advice in lab.run(TINY_SUITE, code=1).result(status="failed")["reason"]
    assert advice in lab.call("status", code=1).stdout
