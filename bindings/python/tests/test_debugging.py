"""Checking, drawing, explaining and tracing."""

import html
import http.client
import re
import webbrowser
from contextlib import closing
from xml.etree import ElementTree

import pytest

import libfsm
from libfsm import Crowd, Machine, Trace


@pytest.fixture
def _no_graphviz(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def picture(thing):
    return ElementTree.fromstring(thing._repr_mimebundle_()["image/svg+xml"])


def words(thing):
    return " ".join(picture(thing).itertext())


def test_warnings_are_what_loading_noticed(sentry, scxml):
    assert sentry.warnings == ()
    twice = '<transition event="go" target="A"/>\n' * 2
    chart = scxml(f'<state id="A">{twice}</state><state id="Lost"/>')
    (warning,) = chart.warnings
    assert (warning.file, warning.line) == ("test.scxml", 2)
    assert [line.split(":")[1] for line in chart.check()] == ["2", "3"]


def test_check(sentry, toggle):
    assert sentry.check() == ()
    toggle.add_state("Lost")
    toggle.add_variable("spare")
    assert [re.search('"(.*?)"', line)[1] for line in toggle.chart().check()] == ["Lost", "spare"]


def test_a_chart_built_in_code_loads_back(toggle):
    toggle.add_state('<"鸡">')
    toggle.add_transition("B", to='<"鸡">', after=2)
    machine = Machine(libfsm.Chart.parse(toggle.chart().to_scxml()))
    machine.fire("go")
    machine.update(2)
    assert machine.current == '<"鸡">'


def test_the_formats(toggle):
    assert "stateDiagram" in toggle.draw()
    assert "digraph" in toggle.draw("dot")
    assert ElementTree.fromstring(toggle.draw("svg")).tag.endswith("svg")
    with pytest.raises(libfsm.InvalidArgumentError, match="mermaid"):
        toggle.draw("png")


def test_a_notebook_shows_the_picture(toggle):
    toggle.add_state("</svg><script>")
    crowd = Crowd(toggle.chart(), 789)
    crowd.start()
    assert "</svg><script>" in words(toggle.chart())
    assert "789" in words(crowd)
    toggle.start()
    in_a = ElementTree.tostring(picture(toggle))
    toggle.fire("go")
    assert ElementTree.tostring(picture(toggle)) != in_a
    toggle.close()
    assert toggle._repr_mimebundle_() == {}


@pytest.mark.usefixtures("_no_graphviz")
def test_without_graphviz(toggle):
    with pytest.raises(libfsm.GraphvizError, match="Graphviz"):
        toggle.draw("svg")
    assert toggle._repr_mimebundle_() == {"text/vnd.mermaid": toggle.draw()}
    toggle.start_trace()
    toggle.fire("go")
    page = toggle.trace().page()
    assert '"label":"go"' in page


def test_a_diagram_shows_a_part(sentry):
    assert "Chase" in sentry.draw(inside="Combat")
    assert "Chase" not in sentry.draw(inside="Alive", depth=1)
    assert "Chase" not in sentry.draw(depth=2)
    with pytest.raises(libfsm.UnknownNameError, match="Combat"):
        sentry.draw(inside="Combta")


def test_explain(sentry, toggle):
    crowd = Crowd(sentry, 2)
    crowd.start()
    crowd["distance"][1] = 12.5
    assert "distance < 10 is false (distance = 12.5)" in crowd.explain(1)
    assert "12.5" not in crowd.explain(0)

    toggle.add_transition("A", to="B", when=pytest.fail)
    toggle.start()
    assert "depends on" in toggle.explain()


def test_a_trace_and_its_page(toggle, tmp_path):
    with pytest.raises(libfsm.Error):
        toggle.trace()
    with pytest.raises(libfsm.InvalidArgumentError):
        toggle.start_trace(0)
    toggle.start_trace(10)
    for _ in range(50):
        toggle.fire("go")
    trace = toggle.trace()
    toggle.stop_trace()
    with pytest.raises(libfsm.Error):
        toggle.trace()
    assert trace.text.count(' time="') in (10, 11)

    trace.save(tmp_path / "a.trace")
    Trace.load(tmp_path / "a.trace").save_page(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page == trace.page()
    assert "points=" in page  # Graphviz's arrowheads.
    assert html.unescape(re.search('srcdoc="(.*?)"', trace._repr_html_(), re.DOTALL)[1]) == page
    with pytest.raises(libfsm.Error):
        Trace("no trace").page()


def test_traces_are_streamed_to_files(toggle, tmp_path):
    crowd = Crowd(toggle.chart(), 3)
    toggle.stream_trace(tmp_path / "machine.trace")
    crowd.stream_trace(1, tmp_path / "agent.trace")
    toggle.fire("go")
    crowd.fire("go")
    for name in "machine", "agent":
        trace = Trace.load(tmp_path / f"{name}.trace")
        assert "A → B on go" in trace.page()
        assert trace.dot() == toggle.chart().draw("dot")
    with pytest.raises(libfsm.FileError, match="cannot write"):
        toggle.stream_trace(tmp_path / "missing" / "a.trace")


def test_one_call_opens_the_live_view(toggle, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    with toggle.view_live(tmp_path / "live.trace") as view:
        toggle.fire("go")
        assert opened == [view.address]
        host = view.address.split("/")[2]
        assert host.startswith("127.0.0.1:")
        with closing(http.client.HTTPConnection(host)) as server:
            server.request("GET", "/news")
            assert "A → B on go" in server.getresponse().read().decode()
    with pytest.raises(libfsm.FileError, match="not a trace"):
        toggle.view_live(tmp_path)
    assert len(opened) == 1


def test_a_trace_outlasts_its_agent(toggle):
    crowd = Crowd(toggle.chart(), 3)
    crowd.start_trace([1, 2])
    crowd.fire("go", agents=1)
    crowd.despawn(1)
    assert 'name="go"' in crowd.trace(1).text
    assert 'name="go"' not in crowd.trace(2).text
    crowd.stop_trace()
    with pytest.raises(libfsm.Error):
        crowd.trace(1)


def test_trace_files_fail_with_the_librarys_errors(toggle, tmp_path):
    toggle.start_trace()
    for use in Trace.load, toggle.trace().save, toggle.trace().save_page:
        with pytest.raises(libfsm.FileError, match="nope"):
            use(tmp_path / "nope" / "file")
    (tmp_path / "binary").write_bytes(b"\xff")
    with pytest.raises(libfsm.InvalidArgumentError, match="binary"):
        Trace.load(tmp_path / "binary")
