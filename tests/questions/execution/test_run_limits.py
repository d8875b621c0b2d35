"""What the command does where stages cannot be compared."""

import pytest

from mlirnb.frontends.command import main

ENDLESS = "define void @main() {\n  br label %again\nagain:\n  br label %again\n}"


@pytest.fixture
def command(tmp_path, capsys):
    def run(source, *options):
        path = tmp_path / "k.ll"
        path.write_text(source)
        return main([str(path), *options]), "".join(capsys.readouterr())

    return run


def test_an_unknown_outcome_fails_a_check(command):
    source = "declare void @elsewhere()\ndefine void @main() {\n  call void @elsewhere()\n  ret void\n}"
    assert command(source, "-p", "licm", "--run")[0] == 0
    status, text = command(source, "-p", "licm", "--run", "--check", "--quiet")
    assert status == 1 and "it is unknown whether the stages agree" in text and "@elsewhere" in text


def test_the_time_limit_can_be_set(command):
    status, text = command(ENDLESS, "--run", "--timeout", "0.05")
    assert status == 0 and "does not end within the timeout" in text


@pytest.mark.parametrize("seconds", ["0", "nan", "soon"])
def test_a_bad_time_limit_is_refused(command, seconds):
    status, text = command(ENDLESS, "--run", "--timeout", seconds)
    assert status == 1 and "timeout" in text
