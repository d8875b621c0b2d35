"""The Source view: the user's own program, with what the passes found under each line."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mlirnb.ir.message import Message, counted, sentences
from mlirnb.pipeline.lookup import find_function
from mlirnb.pipeline.stage import Stage
from mlirnb.views.price import price_summary
from mlirnb.views.report import Report, Request, Unlisted
from mlirnb.views.source.excerpts import Excerpts
from mlirnb.views.source.finding import Finding
from mlirnb.views.source.findings import Findings, findings_of
from mlirnb.views.source.preparation import preparation_hint
from mlirnb.views.table import has_places

_HOW_TO_GET_PLACES = {
    "llvm": Message("Compile with `-g`, or give the program itself and `--compile clang`."),
    "mlir": Message(
        "Print it with its locations: `--mlir-print-debuginfo`, `-mmlir --mlir-print-debuginfo` for flang, "
        "or `as_text(debug_info=True)` in JAX. `--compile flang` takes Fortran itself."
    ),
}


def build(stages: Sequence[Stage], at: int, request: Request) -> Report:
    report = _report(stages, at, request)
    report.quotes_code = True
    return report


def _report(stages: Sequence[Stage], at: int, request: Request) -> Report:
    stage = stages[at]
    function = find_function(stage.module, request.function) if request.function else None
    if not has_places(stage.source.text):
        return Report("This IR does not say which source lines it comes from.", _HOW_TO_GET_PLACES[stage.language.name])
    if len(stages) == 1:
        return Report("No pass has run.", Message("This view shows what passes such as `--pass licm` find."))
    if not any(stage.remarks for stage in stages):
        advice = "These passes had nothing to remark. The Changes view shows what they did, and `licm` explains loops."
        return Report("No findings.", Message(advice))
    findings = findings_of(stages, at, function, request.rows)
    excerpts = Excerpts(findings.all, stage, request)
    absences = dict.fromkeys(excerpts.lines.absence(finding.place) for finding in findings.all)
    detail = [Message("{}, so its text is absent.", absence) for absence in absences if absence]
    hint = preparation_hint(findings.all, stages)
    prices = [price_summary(stages, made_at, request.function) for made_at in range(len(stages))]
    return Report(
        _headline(findings.all, is_abridged=bool(findings.unlisted)),
        sentences(*prices, *detail, *_left_out(findings), hint),
        excerpts.rows(),
        unlisted=Unlisted(findings.unlisted, findings.unlisted) if findings.unlisted else None,
    )


def _headline(findings: list[Finding], is_abridged: bool) -> str:
    if not findings:
        return "No findings."
    counts = Counter("only in a fallback" if each.is_only_in_fallback else each.remark.verdict for each in findings)
    if len(counts) == 1:
        tally = f"all {next(iter(counts))}" if len(findings) > 1 else next(iter(counts))
    else:
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    scope = " in the functions listed" if is_abridged else ""
    return f"{counted(len(findings), 'finding')}{scope}: {tally}."


def _left_out(findings: Findings) -> Iterator[Message]:
    if findings.in_libraries:
        text = "Not shown: {} in library code, which `--function` shows."
        yield Message(text, counted(findings.in_libraries, "remark"))
    if findings.unplaced:
        yield Message("{} no source line.", counted(findings.unplaced, "remark has", "remarks have"))
    if findings.noise and not findings.all:
        text = "The Hoisting view has {} on constants, addresses, counters and markers."
        yield Message(text, counted(findings.noise, "remark"))
