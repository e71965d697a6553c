"""The coordinator, installed away from the checkout."""

import filecmp
import subprocess

import harness
import pytest
from boards import (
    ARCHES,
    DIST,
    HOST_ARCH,
    OldSystem,
    become_root_in_private,
    bind,
    bundle,
    made,
    need,
    output_of,
    program,
    unless_sanitized,
    unpack,
)
from harness import SOURCE, TINY_SUITE

pytestmark = unless_sanitized


def dpkg(root, *arguments):
    """With a database of its own."""
    for folder in ["info", "updates"]:
        (root / "var/lib/dpkg" / folder).mkdir(parents=True, exist_ok=True)
    (root / "var/lib/dpkg/status").touch()
    return output_of(
        ["dpkg", f"--root={root}", f"--log={root}/log", "--force-not-root,bad-path", *arguments]
    )


def from_deb(folder):
    dpkg(folder, "--install", made("boardbench_*.deb"))
    return folder / "usr"


def from_tarball(folder):
    return unpack(made(f"boardbench-[0-9]*-{HOST_ARCH}.tar.gz"), folder)


@pytest.fixture(params=[from_deb, from_tarball])
def package(request, lab):
    """The prefix that it was installed to."""
    return request.param(lab.root / "installed here")


@pytest.fixture(scope="module")
def from_build(tmp_path_factory):
    """A prefix that `cmake --install` filled."""
    prefix = tmp_path_factory.mktemp("prefix")
    command = ["cmake", "--install", harness.BIN.parent, "--prefix", prefix]
    subprocess.run(command, umask=0o077, check=True)
    return prefix


@pytest.fixture
def hide_checkout(tmp_path_factory):
    """A preexec_fn."""
    need(become_root_in_private, "user namespaces")
    empty = tmp_path_factory.mktemp("empty")

    def hide():
        become_root_in_private()
        bind(empty, SOURCE)

    return hide


def use(prefix, monkeypatch):
    monkeypatch.setattr(harness, "BIN", prefix / "bin")


def assert_measures(lab, **options):
    run = lab.run(TINY_SUITE, **options)
    assert [(r["status"], r["verified"]) for r in run.results] == [("ok", True)]
    assert "vector_add" in (run.out / "report.html").read_text()
    return run.results[0]


def assert_deploys(deployer, **options):
    """With the bundle that the installation finds by itself."""
    lab = deployer.lab
    del lab.environment["BOARDBENCH_BUNDLES"]
    (host,) = deployer.add("nano")
    arguments = ["-F", deployer.site.config, f"--agent-port={host.agent_port}", *deployer.sudo]
    lab.call("deploy", "nano", *arguments, **options)
    assert host.sh(f"ls {host.prefix}/current/bundle/licences/glibc.txt")
    assert assert_measures(lab, **options)["device"] == "nano"


def test_package_runs_without_the_checkout(lab, package, hide_checkout, monkeypatch):
    use(package, monkeypatch)
    assert_measures(lab, preexec_fn=hide_checkout)


def test_package_deploys_without_the_checkout(deployer, package, hide_checkout, monkeypatch):
    use(package, monkeypatch)
    assert_deploys(deployer, preexec_fn=hide_checkout)


def test_package_runs_on_an_old_glibc_through_a_link(lab, package, monkeypatch):
    system = OldSystem(lab, HOST_ARCH)
    (lab.root / "home/bin").mkdir(parents=True)
    (lab.root / "home/bin/boardbench").symlink_to(package / "bin/boardbench")
    use(lab.root / "home", monkeypatch)
    assert_measures(lab, preexec_fn=system.enter, env=system.environment)


def test_package_finds_a_board_by_a_name_that_the_old_system_knows(lab, monkeypatch):
    system = OldSystem(lab, HOST_ARCH)
    system.write("/etc/hosts", "127.0.0.1 nano\n")
    system.write("/etc/nsswitch.conf", "hosts: files\n")
    agent = lab.add_agent("nano")
    lab.enroll("nano", agent.address.replace("127.0.0.1", "nano"))
    use(from_tarball(lab.root), monkeypatch)
    assert_measures(lab, preexec_fn=system.enter, env=system.environment)


def test_package_carries_both_bundles_and_its_documents(package):
    shared = package / "share/boardbench"
    for arch in ARCHES:
        assert filecmp.cmp(bundle(arch), shared / bundle(arch).name, shallow=False)
    assert output_of(["sha256sum", "-c", "SHA256SUMS"], cwd=shared).count("\n") == len(ARCHES)
    for name in ["LICENSE", "docs/install.md", "suites/quick.toml", "licences/sqlite3.txt"]:
        assert (package / "share/doc/boardbench" / name).stat().st_size > 0
    assert list(package.glob("share/man/man1/boardbench.1*"))
    assert (package / "share/bash-completion/completions/boardbench").exists()
    assert (shared / "roles/boardbench_agent/files/install.sh").exists()
    assert (shared / "units.env").exists()
    # With no link that would enable one.
    assert sorted(path.name for path in (package / "share/systemd/user").iterdir()) == [
        "boardbench-nightly.service",
        "boardbench-nightly.timer",
        "boardbench-serve.service",
    ]


def test_checksums_cover_all_of_dist():
    checked = output_of(["sha256sum", "-c", "SHA256SUMS"], cwd=DIST, env={"LC_ALL": "C"})
    assert sorted(checked.splitlines()) == sorted(f"{p.name}: OK" for p in DIST.glob("boardbench*"))


def test_deb_has_the_programs_version_verifies_and_leaves_nothing_behind(tmp_path):
    prefix = from_deb(tmp_path)
    version = output_of([prefix / "bin/boardbench", "--version"]).split()[-1]
    assert f"\nVersion: {version}\n" in dpkg(tmp_path, "--status", "boardbench")
    assert dpkg(tmp_path, "--verify", "boardbench") == ""
    dpkg(tmp_path, "--purge", "boardbench")
    assert not prefix.exists()


def test_an_up_to_date_bundle_is_left_alone():
    before = bundle(HOST_ARCH).stat().st_mtime_ns
    output_of([SOURCE / "dev", "dist", HOST_ARCH])
    assert bundle(HOST_ARCH).stat().st_mtime_ns == before


def test_dist_names_the_bundles_that_there_are():
    done = subprocess.run([SOURCE / "dev", "dist", "armhf"], capture_output=True, text=True)
    assert done.returncode == 1
    assert 'no bundle "armhf"; choose from: x86_64 aarch64' in done.stderr


def test_installation_runs_with_its_build_folder_gone(lab, from_build, hide_checkout, monkeypatch):
    use(from_build, monkeypatch)
    assert_measures(lab, preexec_fn=hide_checkout)


def test_installation_deploys_with_its_build_folder_gone(
    deployer, from_build, hide_checkout, monkeypatch
):
    use(from_build, monkeypatch)
    assert_deploys(deployer, preexec_fn=hide_checkout)


def test_clone_makes_the_same_bundle_in_another_folder_at_another_time(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    output_of([*git, "init", "--bare", origin])
    for step in [["add", "--all"], ["commit", "--no-verify", "--no-gpg-sign", "-m", "Test"]]:
        output_of([*git, "--git-dir", origin, "--work-tree", SOURCE, *step], cwd=SOURCE)
    output_of([*git, "clone", origin.as_uri(), clone])
    subprocess.run(["./dev", "dist", HOST_ARCH], cwd=clone, umask=0o077, check=True)
    ours = bundle(HOST_ARCH)
    assert filecmp.cmp(ours, clone / "dist" / ours.name, shallow=False)
