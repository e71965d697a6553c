"""The manual page and the shells' completions follow the real command line."""

import re
import shutil
import subprocess

import pytest
from harness import BIN, SOURCE

MANUAL = BIN.parent / "boardbench.1"
COMPLETION = SOURCE / "deploy/completion"

# Each prints what its shell offers after the text in $LINE.
DRIVERS = {
    "bash": f"""
        source {COMPLETION}/boardbench.bash
        COMP_LINE=$LINE COMP_POINT=${{#LINE}}
        _boardbench boardbench "${{LINE##* }}"
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """,
    "fish": f"source {COMPLETION}/boardbench.fish; complete -C $LINE | cut -f 1",
    # Zsh completes only in its line editor: Ctrl-X * puts every match on the line.
    "zsh": f"""
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'fpath=({COMPLETION} $fpath); autoload compinit; compinit -uD
          zle -C all complete-word _generic; zstyle ":completion:all:*" insert true
          zstyle ":completion:all::::" completer _all_matches _complete; bindkey -e "^X*" all
          show() {{ print -l -- ${{(z)BUFFER}} >offers; exit }}; zle -N show; bindkey "^Y" show'
        zpty -w -n shell "$LINE"$'\\C-X*\\C-Y'
        zpty -r shell >/dev/null
        tail -n +${{#${{=LINE}}}} offers
    """,
}


def help_options(lab, command):
    options = lab.call(command, "--help").stdout.partition("Options:")[2]
    return set(re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", options))


def test_the_manual_page_is_that_of_this_command_line(lab):
    assert MANUAL.read_text() == lab.call("__manual").stdout


@pytest.mark.skipif(not shutil.which("mandoc"), reason="mandoc is not installed")
def test_the_manual_page_renders_every_option(lab):
    subprocess.run(["mandoc", "-Tlint", "-Werror", MANUAL], check=True)
    page = re.sub(".\b", "", subprocess.check_output(["mandoc", "-Tascii", MANUAL], text=True))
    assert "boardbench deploy [OPTIONS] [HOST...]" in page
    assert help_options(lab, "deploy") <= set(re.findall(r"--[\w-]+", page))


@pytest.mark.parametrize("shell", DRIVERS)
def test_a_shell_completes_commands_options_values_and_devices(lab, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    lab.enroll("nano-1", "127.0.0.1:1", "--tag=nanos")
    lab.enroll("coral", "127.0.0.1:2")

    def offers(line):
        settings = {"LINE": f"boardbench {line}", "PATH": f"{BIN}:/usr/bin:/bin", "HOME": lab.root}
        done = lab.call(
            "-c", DRIVERS[shell], program=shutil.which(shell), env=lab.environment | settings
        )
        return set(done.stdout.split())

    assert offers("de") == {"deploy"}
    assert offers("deploy --") == help_options(lab, "deploy")
    assert offers("deploy --via s") == {"ssh"}
    assert offers("logs n") == {"nano-1"}
    assert offers("run --on coral,na") == {"coral,nano-1", "coral,nanos"}
