"""A pass that lasts as long as a test wants, whatever the machine's load."""


def pausing_pass(signal):
    """A cell that registers `pause`, which waits until the file `signal` exists."""
    return f"""import pathlib, time, mlirnb, xdsl.passes
@mlirnb.register
class Pause(xdsl.passes.ModulePass):
    name = "pause"
    def apply(self, context, module):
        while not pathlib.Path({str(signal)!r}).exists():
            time.sleep(0.05)"""
