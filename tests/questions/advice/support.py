"""Follows a fix as a reader would: from its words alone, by editing the text of the IR and of the pipeline."""

import re

import mlirnb

T = "tensor<256xf32>"
BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries}"
COUNTERS = """\
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32"""


def followed(advice, source, passes):
    """The source and the passes after doing what the sentences say."""
    lines, passes = dict(enumerate(source.split("\n"), 1)), list(passes)
    for moved, anchor in re.findall(r"(?i)move (line .*?) above line (\d+)", advice):
        for number in map(int, re.findall(r"\d+", moved)):
            *before, last = lines[int(anchor)].split("\n")
            lines[int(anchor)], lines[number] = "\n".join([*before, lines[number], last]), ""
    for number, new, old in re.findall(r"(?i)let line (\d+) write into (%\w+) in place of (%\w+)", advice):
        lines[int(number)] = lines[int(number)].replace(f"outs({old} ", f"outs({new} ")
    for number, name in re.findall(r"(?i)give line (\d+) its own (%\w+): repeat", advice):
        fill = _defining(name, source)
        empty = re.search(r"outs\((%\w+)", fill)[1]
        repeated = "\n".join([_defining(empty, source), fill, lines[int(number)]])
        lines[int(number)] = re.sub(rf"({name}|{empty})\b", rf"\1_{number}", repeated)
        for old in (name, empty):
            mentions = [at for at, line in lines.items() if re.search(rf"{old}\b", line)]
            if len(mentions) == 1:
                lines[mentions[0]] = ""
    if found := re.match(r"Add (.+?) right (before|after) ([\w-]+)(?:, and (\S+) right after it)?", advice):
        added, side, anchor, also_after = found.groups()
        at = next(at for at, spec in enumerate(passes) if spec.startswith(anchor))
        if also_after:
            passes.insert(at + 1, also_after)
        passes.insert(at if side == "before" else at + 1, added)
    passes += re.findall(r"Add (.*) as the last pass", advice)
    for name, option in re.findall(r"Give ([\w-]+) the option (\S+)", advice):
        at = next(at for at, spec in enumerate(passes) if spec.startswith(name))
        kept = [word for word in passes[at][len(name) + 1 : -1].split() if word.split("=")[0] != option.split("=")[0]]
        passes[at] = f"{name}{{{' '.join([*kept, option])}}}"
    return "\n".join(lines.values()), passes


def _defining(name, source):
    return next(line for line in source.split("\n") if line.strip().startswith(f"{name} ="))


def figures(totals):
    return [str(figure) for figure in totals]


def words_of(result, number):
    """All that the view says of one fix: its entry in the list, and its notes in the listing."""
    report = result.report("buffers", stage=result.fixes()[number - 1].change.start)
    notes = [str(line) for row in report.rows for note in row.notes for line in note.texts()]
    own = [note for note in notes if re.match(rf"Fix(es)? [^:]*\b{number}\b[^:]*:", note)]
    fix = result.fixes()[number - 1]
    return " ".join(own) if fix.change.edits else str(fix.advice)


def kept_promises(source, passes=(), tool=None):
    """The advice, once each fix has been followed and has given its figures."""
    result = mlirnb.mlir(source, passes, tool=tool)
    for number, fix in enumerate(result.fixes(), 1):
        assert figures(fix.before) == figures(result.memory().totals)
        by_hand = mlirnb.mlir(*followed(words_of(result, number), source, passes), tool=tool)
        assert figures(by_hand.memory().totals) == figures(fix.after), fix
        assert figures(mlirnb.mlir(fix.ir, fix.passes, tool=tool).memory().totals) == figures(fix.after), fix
    return [str(fix.advice) for fix in result.fixes()]


def flat(text):
    return " ".join(text.replace("│", " ").split())
