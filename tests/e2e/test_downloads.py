"""Pinned downloads, of a made-up file from a server on loopback."""

import hashlib
import random
import shutil

import pytest
from file_server import FileServer
from harness import BIN

pytestmark = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")

CONTENT = random.Random(1).randbytes(200_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()
GIT_BLOB = hashlib.sha1(b"blob 200000\0" + CONTENT).hexdigest()


@pytest.fixture
def server(lab):
    return FileServer(lab, {"net.onnx": CONTENT})


def fetch(lab, origin, digest=SHA256, code=0):
    arguments = ("fetch", "cache", origin, "net.onnx", str(len(CONTENT)), digest)
    return lab.call(*arguments, program=BIN / "../tests/models_driver", code=code).stderr


def cached(lab):
    return {file.name: file.read_bytes() for file in (lab.root / "cache").glob("[!.]*")}


@pytest.mark.parametrize("digest", [SHA256, GIT_BLOB])
def test_a_file_comes_once_and_again_only_if_its_copy_is_damaged(lab, server, digest):
    assert "net.onnx: 195 KiB (100%)" in fetch(lab, server.address + "/moved", digest)
    assert cached(lab) == {"net.onnx": CONTENT}
    server.requests.clear()
    assert (fetch(lab, server.address, digest), server.requests) == ("", [])

    lab.write("cache/net.onnx", CONTENT[::-1])
    fetch(lab, server.address, digest)
    assert cached(lab) == {"net.onnx": CONTENT}


@pytest.mark.parametrize("digest", [SHA256, GIT_BLOB])
def test_other_bytes_than_the_pinned_ones_are_not_kept(lab, server, digest):
    server.files["net.onnx"] = CONTENT[:-1] + b"?"
    assert "another digest" in fetch(lab, server.address, digest, code=1)
    assert cached(lab) == {}


@pytest.mark.parametrize(("resumes", "starts"), [(True, [0, 70_000]), (False, [0, 70_000, 0])])
def test_a_broken_download_goes_on_where_the_server_allows(lab, server, resumes, starts):
    server.breaks_after = 70_000
    assert "try again" in fetch(lab, server.address, code=1)
    assert cached(lab) == {"net.onnx.part": CONTENT[:70_000]}

    server.breaks_after, server.resumes = None, resumes
    fetch(lab, server.address)
    assert cached(lab) == {"net.onnx": CONTENT}
    assert [start for _, start in server.requests] == starts


@pytest.mark.parametrize("leftover", [b"something else", CONTENT, CONTENT * 2], ids=len)
def test_whatever_an_earlier_download_left_does_no_harm(lab, server, leftover):
    lab.write("cache/net.onnx.part", leftover)
    fetch(lab, server.address)
    assert cached(lab) == {"net.onnx": CONTENT}


def test_a_failure_names_the_address_and_the_way_round(lab, server):
    for origin in (server.address + "/gone", "http://" + lab.reserve_port()):
        error = fetch(lab, origin, code=1)
        assert f"cannot download {origin}/net.onnx" in error
        assert "--models DIR" in error
    assert cached(lab) == {}


def test_without_curl_it_says_what_to_install(lab, server):
    lab.environment["PATH"] = str(lab.root)
    assert "apt install curl" in fetch(lab, server.address, code=1)
