"""Stands between a coordinator and a real agent, to make the agent faulty or cut off."""

import contextlib
import functools
import subprocess
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from harness import SOURCE

NO_PROXY = ("grpc.enable_http_proxy", 0)


class CutOffError(Exception):
    """Raised by `alter` to break a stream at that message."""


def connect(agent, folder=None, role=None):
    """Trusts the agent, so that any refusal is the agent's."""
    own = [(folder / f"{role}.{kind}").read_bytes() for kind in ("key", "pem")] if folder else []
    credentials = grpc.ssl_channel_credentials((agent.dir / "ca.pem").read_bytes(), *own)
    options = [NO_PROXY, ("grpc.ssl_target_name_override", f"{agent.name}.agent.boardbench")]
    return grpc.secure_channel(agent.address, credentials, options)


@functools.cache
def agent_service():
    command = ["protoc", "--include_imports", "-o/dev/stdout", "proto/agent.proto"]
    files = descriptor_pb2.FileDescriptorSet.FromString(
        subprocess.check_output(command, cwd=SOURCE)
    )
    pool = descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)
    return pool.FindServiceByName("boardbench.v1.Agent")


class Relay(grpc.GenericRpcHandler):
    """Takes the agent's place in the fleet. `alter` may change each message, either way."""

    def __init__(self, lab, agent, alter):
        self.alter = alter
        self.channel = lab.enter_context(connect(agent, lab.dir / "keys", "coordinator"))
        key, certificate = ((agent.dir / f"agent.{kind}").read_bytes() for kind in ("key", "pem"))
        server = grpc.server(ThreadPoolExecutor(8), handlers=[self])
        credentials = grpc.ssl_server_credentials([(key, certificate)])
        port = server.add_secure_port("127.0.0.1:0", credentials)
        server.start()
        lab.callback(lambda: server.stop(None).wait())
        lab.enroll(agent.name, f"127.0.0.1:{port}")

    def service(self, details):
        method = agent_service().methods_by_name[details.method.rpartition("/")[2]]

        def pass_on(requests, context):
            cut = []
            sent = self.altered(requests, method.input_type, cut)
            call = self.channel.stream_stream(details.method)(sent)
            context.add_callback(call.cancel)
            failed = False
            try:
                yield from self.altered(call, method.output_type, cut)
            except grpc.RpcError:
                failed = True
            if cut:
                context.abort(grpc.StatusCode.UNAVAILABLE, "cut off")
            if failed:
                context.abort(call.code(), call.details())

        # On the wire every call is two streams.
        return grpc.stream_stream_rpc_method_handler(pass_on)

    def altered(self, stream, kind, cut):
        with contextlib.suppress(CutOffError):
            for data in stream:
                message = message_factory.GetMessageClass(kind).FromString(data)
                self.alter(message)
                yield message.SerializeToString()
            return
        cut.append(True)
