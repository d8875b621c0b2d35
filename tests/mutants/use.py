"""Does with a mutant what users do, and checks each answer."""

import contextlib
import json
import pickle
import re
import warnings

import mlirnb
from mlirnb.engines.tool import Tool
from mlirnb.frontends.notebook.session import Session
from mlirnb.pipeline.job import PassError
from mlirnb.pipeline.lookup import functions_in
from mlirnb.views.overview import views_of
from mlirnb.views.render.page import article, to_page
from mlirnb.views.report import Request
from mlirnb.views.table import VIEWS
from tests.mutants.damage import MARKUP

_PASSES_THAT_NEVER_REFUSE = ("licm", "promote", "hoist-allocs", "amdgpu-perf-hint")
_VIEWS_THAT_MAY_REFUSE = ("buffers", "perf")
"""They need an engine to bufferize or to compile the IR."""


def use(mutant, rng):
    """Whether the input was valid. Then nothing of ours may refuse it."""
    result = _result_of(mutant)
    if result is None:
        return False
    if mutant.is_run:
        with _refusal_allowed():
            result.compare(function=_some_function(result.stages[0], rng), timeout=0.5)
            _check_text(result.verdict.reason)
            result.measure(timeout=0.5)
    # A log's dumps are parsed only when they are shown.
    with _refusal_allowed(mutant.is_log):
        _look_at(result, rng)
    return True


def check_error(error):
    assert error.cause.strip()
    _check_text(str(error))


def _check_text(text):
    assert "Traceback (most recent" not in text, "the worker died of an exception of ours"


@contextlib.contextmanager
def _refusal_allowed(is_allowed=True):
    try:
        yield
    except mlirnb.Error as error:
        if not is_allowed:
            raise
        check_error(error)


def _result_of(mutant):
    try:
        with warnings.catch_warnings(action="ignore"):
            read = getattr(mlirnb, mutant.language)
            return read(mutant.text, mutant.passes or (), tool=mutant.tool, compile=mutant.compiler)
    except PassError as error:
        check_error(error)
        assert "no such pass" not in error.cause
        assert mutant.is_log or error.cause.split("'")[1] not in _PASSES_THAT_NEVER_REFUSE, (
            "our own pass refused valid IR"
        )
    except mlirnb.Error as error:
        check_error(error)
        assert "generic form" not in error.cause or "--tool" in error.cause
        if error.line and not mutant.compiler:
            assert error.line <= mutant.text.count("\n") + 2
    return None


def _some_function(stage, rng):
    return rng.choice(list(functions_in(stage.module)) or [None])


def _look_at(result, rng):
    """The default view and two others, each in some format, then one thing more."""
    language = result.job.language.name
    tabs = views_of(result.stages, len(result.stages) - 1, language, result.job.source.text)
    others = [name for name, kind in VIEWS.items() if language in kind.languages and name != "perf"]
    _show(result, result.views()[0], rng)
    _show(result, rng.choice([name for name in tabs if name in ("source", "run", "buffers", "perf")] or tabs), rng)
    _show(result, rng.choice(others), rng, **_some_picks(result, rng))
    rng.choices([_click_about, _continue_from, _write_page, _pickle], [4, 4, 1, 1])[0](result, rng)


def _some_picks(result, rng):
    address = str(rng.randrange(len(result.stages)))
    if steps := [step for step in result.stage(address).steps if step.changed]:
        address += f".{result.stage(address).steps.index(rng.choice(steps)) + 1}"
    function = rng.choice([None, _some_function(result.stage(address), rng)])
    return {"stage": address, "function": function, "metadata": rng.random() < 0.3}


def _show(result, view, rng, **picks):
    with _refusal_allowed(view in _VIEWS_THAT_MAY_REFUSE):
        text = result.to_text(view, **picks)
        assert text.encode()
        _check_text(text)
        if rng.random() < 0.5:
            assert MARKUP not in result.to_html(view, **picks)
        else:
            assert json.dumps(result.to_dict(view, **picks), allow_nan=False, ensure_ascii=False).encode()


def _click_about(result, rng):
    session = Session(result, result.views()[0], None)
    html = session.html()
    for _ in range(3):
        values = {
            "view": rng.choice(session.scene.views),
            "stage": rng.randrange(len(result.stages)),
            "function": rng.choice(["", *session.scene.function_names]),
            "line": rng.randrange(20),
            "select": rng.choice(re.findall(r'data-id="(\d+)"', html) or [0]),
        }
        action = rng.choice([*values, "select", "view"])
        html = session.handle({"action": action, "value": values[action]})["html"]
        assert MARKUP not in html


def _continue_from(result, rng):
    engine = result.job.language.engine
    tool = engine.name if isinstance(engine, Tool) else None
    assert getattr(mlirnb, result.job.language.name)(result, tool=tool).ir


def _write_page(result, rng):
    assert MARKUP not in to_page([article(result.stages, result.job.source, "ir", Request())], MARKUP)


def _pickle(result, rng):
    assert pickle.loads(pickle.dumps(result)).ir == result.ir
