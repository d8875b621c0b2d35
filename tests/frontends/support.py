"""Runs cells in the `shell` fixture."""

from IPython.core.completer import provisionalcompleter
from IPython.utils.capture import capture_output


def run(shell, cell):
    with capture_output() as captured:
        error = shell.run_cell(cell).error_in_exec
    return [output.data for output in captured.outputs], error, captured.stdout


def completed(shell, before, after=""):
    with provisionalcompleter():
        return [before[: each.start] + each.text for each in shell.Completer.completions(before + after, len(before))]
