"""The Panel mechanism, on a panel made for the purpose."""

import random
import warnings
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from PIL import Image
from scipy.ndimage import maximum_filter

from helpers import plots
from helpers.errors import InputError
from helpers.panels import ahead
from helpers.panels.controls import Choice, Count, Slider, Toggle
from helpers.panels.lettering import WordCachingCanvas
from helpers.panels.panel import Panel
from helpers.plots.pictures import png_of
from helpers.progress import tracked
from tests.panel_checks import sweep


def squares(calls, **options):
    def compute(n):
        calls.append(n)
        if n == 3:
            raise InputError("Three is <b>not</b> allowed.")
        if n == 200:
            raise KeyError("a bug")
        return n * n

    def draw(square, ax):
        ax.plot([0, square])
        ax.set_title(f"{square}")

    return Panel(
        {"n": Slider("n", range(1, 201), 1)},
        compute,
        draw,
        lambda s: f"It is {s}.",
        height=2,
        **options,
    )


def on_show(panel):
    return tuple(panel.screen.frame[part] for part in ("sentence", "png", "lasting"))


def test_an_impossible_setting_gets_a_sentence_and_no_picture():
    panel = squares([])
    first = panel.refresh()
    panel.set(n=3)
    assert on_show(panel) == ("Three is <b>not</b> allowed.", None, True)
    panel.set(n=1)
    assert panel.view == first and on_show(panel) == ("It is 1.", first.png, True)


def test_a_fault_is_raised_and_leaves_no_stale_picture():
    panel = squares([])
    panel.refresh()
    with pytest.raises(KeyError):
        panel.inputs["n"].value = 200
    assert on_show(panel) == ("This panel has a fault. KeyError: 'a bug'", None, False)


def test_revisits_are_cached_within_a_bound(monkeypatch):
    monkeypatch.setattr(Panel, "_views_kept", 2)
    panel = squares(calls := [])
    for n in [2, 4, 2, 5, 2, 4]:
        panel.inputs["n"].value = n
    assert calls == [2, 4, 5, 4]


def test_a_slow_panel_waits_for_its_button():
    panel = squares(calls := [], slow=True)
    first = panel.refresh()
    panel.set(n=2)
    assert calls == [1] and not panel.view.png and "Run" in panel.view.sentence
    assert on_show(panel)[1:] == (first.png, False)
    assert "faded picture is from before: It is 1." in panel.screen.frame["sentence"]
    said = []
    panel.button.observe(lambda change: said.append(change.new), "description")
    panel.button.click()
    panel.button.click()
    assert calls == [1, 2] and said == ["Working…", "Run"]
    assert panel.view.sentence == "It is 4." and "faded" not in panel.screen.frame["sentence"]


def test_an_interrupt_while_drawing_loses_nothing(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    panel, calm = squares([]), squares([])
    panel.refresh(), calm.refresh()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(panel.canvas.figure.canvas, "draw", interrupt)
        panel.set(n=2)
    assert "Stopped" in panel.screen.frame["sentence"]
    assert panel.set(n=4).view == calm.set(n=4).view


def ask(panel, **request):
    """Python's one answer to a request from the page: its content, and its buffers."""
    answers = []
    panel.screen.send = lambda *answer: answers.append(answer)
    panel.screen._handle_custom_msg(request, [])
    (answer,) = answers
    return answer


DECLINED = {"frame": None}, []


def test_a_frame_fetched_ahead_is_the_one_that_choosing_gives_and_moves_nothing():
    controls = {
        "share": Slider("Share", (0.1, 0.5, 0.9), 0.5),
        "kind": Choice("Kind", "abc", "a"),
        "count": Count("Count", range(3, 9), 4),
        "on": Toggle("On", False),
    }
    panel, plain = (
        Panel(controls, dict, lambda s, ax: ax.set_title(str(s)), str, height=1) for _ in "ab"
    )
    first, frame, draws = panel.refresh(), panel.screen.frame, random.Random(0)
    plain.refresh()
    for _ in range(5):
        places = [draws.randrange(len(control.values)) for control in controls.values()]
        settings = {n: c.values[at] for (n, c), at in zip(controls.items(), places, strict=True)}
        content, (png,) = ask(panel, places=places)
        assert content["frame"]["sentence"] == str(settings)
        assert content["frame"] | {"png": png} == plain.set(**settings).screen.frame
    assert panel.view is first and panel.screen.frame is frame and panel.settings == first.numbers


def test_a_frame_fetched_ahead_is_worked_out_once_and_within_the_bound(monkeypatch):
    monkeypatch.setattr(Panel, "_views_kept", 2)
    panel = squares(calls := [])
    panel.refresh()
    for place in 1, 3, 4:
        ask(panel, places=[place])
    assert panel.set(n=5).set(n=2).view.sentence == "It is 4." and calls == [1, 2, 4, 5, 2]


def test_fetching_ahead_leaves_no_trace(capsys, recwarn):
    def compute(n):
        with tracked(range(3), 3, "steps") as steps:
            print(list(steps), random.random(), np.random.random())
        warnings.warn("noisy", stacklevel=1)
        if n > 1:
            raise [KeyError, KeyboardInterrupt][n - 2]

    panel = Panel({"n": Slider("n", range(4), 0)}, compute, lambda *_: None, str, height=1)
    random.seed(1), np.random.seed(1), recwarn.clear()
    assert ask(panel, places=[1])[1]
    assert ask(panel, places=[2]) == ask(panel, places=[3]) == DECLINED
    assert random.random() == random.Random(1).random()
    assert np.random.random() == np.random.RandomState(1).random()
    assert capsys.readouterr() == ("", "") and not recwarn and not panel.bar.value
    assert not panel.screen.frame
    with pytest.raises(KeyError):
        panel.set(n=2).refresh()


def test_what_is_dear_is_not_fetched_ahead(monkeypatch):
    clock, steps_done = [0], []
    for module in "panel", "ahead":
        monkeypatch.setattr(f"helpers.panels.{module}.monotonic", lambda: clock[0])

    def compute(steps):
        with tracked(range(steps), steps, "steps") as loop:
            for _ in loop:
                clock[0] += 0.3
                steps_done.append(steps)

    panel = Panel({"steps": Slider("Steps", range(50), 9)}, compute, lambda *_: None, str, height=1)
    panel.refresh()
    assert ask(panel, places=[8]) == DECLINED and steps_done == [9] * 9
    assert ask(panel.set(steps=1), places=[2])[1]
    assert ask(panel, places=[40]) == DECLINED and steps_done.count(40) == 4  # 1.2 s
    assert ask(panel.set(steps=0), places=[3]) == DECLINED and 3 not in steps_done

    slow = squares(calls := [], slow=True)
    slow.refresh()
    assert ask(slow, places=[1]) == DECLINED and calls == [1]


def test_nothing_is_fetched_ahead_beside_a_running_cell(monkeypatch):
    shell = InteractiveShell.__new__(InteractiveShell)
    shell.init_events()
    shell.display_pub = DisplayPublisher()
    monkeypatch.setattr(ahead, "get_ipython", lambda: shell)
    monkeypatch.setattr(ahead, "_cells", ahead._Cells())
    panel = squares([])
    for place, (event, is_idle) in enumerate(
        [("post", True), ("pre", False), ("pre", False), ("post", False), ("post", True)], 3
    ):
        shell.events.trigger(f"{event}_run_cell", None)
        assert (ask(panel, places=[place]) != DECLINED) == is_idle


def test_a_download_is_of_the_picture_on_the_page_even_if_python_lags():
    panel = squares([])
    panel.refresh()
    content, (drawing,) = ask(panel, places=[11], download="svg")
    assert content == {"file": "panel.svg"} and b"<!-- 144 -->" in drawing
    slow = squares([], slow=True)
    slow.refresh()
    assert slow.set(n=12).screen.frame["pictured"] == [0]


def test_a_refused_setting_says_what_is_offered_and_moves_nothing():
    controls = {name: Slider(name, range(3), 0) for name in "ab"}
    panel = Panel(controls, dict, lambda *_: None, str, height=1)
    panel.refresh()
    with pytest.raises(InputError, match="b cannot be 7. It can be 0, 1 or 2."):
        panel.set(a=1, b=7)
    with pytest.raises(InputError, match="no 'c'. The controls are 'a' and 'b'."):
        panel.set(a=1, c=1)
    assert panel.view.numbers == panel.settings == {"a": 0, "b": 0}


def test_it_saves_the_present_settings_as_svg_or_png(tmp_path):
    panel = squares([], slow=True).set(n=12)
    drawing = panel.save(tmp_path / "a.svg").read_text("utf-8")
    assert ElementTree.fromstring(drawing).tag.endswith("svg") and "<!-- 144 -->" in drawing
    with Image.open(panel.save(str(tmp_path / "a.PNG"))) as picture:
        assert picture.size == (9 * 220, 2 * 220) and picture.text["Description"] == "It is 144."


@pytest.mark.parametrize(
    ("name", "n", "cause"),
    [("a.gif", 1, ".svg or .png"), ("no/a.svg", 1, "no folder"), ("a.svg", 3, "Three is")],
)
def test_what_cannot_be_saved_is_refused(tmp_path, name, n, cause):
    with pytest.raises(InputError, match=cause):
        squares([]).set(n=n).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_figure_has_the_course_style_and_leaves_the_users_alone():
    with matplotlib.rc_context({"font.size": 7, "lines.linewidth": 9}):
        before = dict(matplotlib.rcParams.copy())
        figure, ax = plots.figure()
        (line,) = ax.plot([0, 1], label="a line")
        ax.set(title="Left")
        ax.xaxis.set_ticks([0, 1], ["a", "b"])
        texts = [ax.text(0, 0, "x"), *ax.legend().get_texts(), *ax.get_xticklabels()]
        figure.canvas.draw()
        squares([]).refresh()
        assert dict(matplotlib.rcParams.copy()) == before
    assert (line.get_linewidth(), line.get_color()) == (2, plots.CLASSES[0])
    assert ax.get_title("left") == "Left" and {text.get_size() for text in texts} == {11}


def test_our_png_holds_exactly_the_figures_pixels():
    figure, ax = plots.figure(height=1.23)
    ax.imshow(np.random.default_rng(0).random((9, 40, 3)))
    figure.canvas.draw()
    Image.open(BytesIO(png_of(figure))).verify()
    read = np.asarray(Image.open(BytesIO(png_of(figure))))
    assert np.array_equal(read, np.asarray(figure.canvas.buffer_rgba())[..., :3])


@pytest.mark.parametrize(
    "words", ["Ågy scores −3.2%,  or R²\n(j) → “office”", "$x^2$ and y", "שלום עולם", " a "]
)
def test_cached_words_put_their_ink_where_matplotlib_does(words):
    def ink(cached):
        figure, ax = plots.figure(height=1)
        ax.axis("off")
        ax.text(0.31, 0.2, words, color=plots.TRAIN, size=15, weight="bold")
        if cached:
            WordCachingCanvas(figure)
        figure.canvas.draw()
        return 255.0 - np.asarray(figure.canvas.buffer_rgba())[..., :3]

    ours, theirs = ink(True), ink(False)
    assert ours.sum(axis=(0, 1)) == pytest.approx(theirs.sum(axis=(0, 1)), rel=0.03)
    for one, other in (ours, theirs), (theirs, ours):  # to within a pixel or two
        assert maximum_filter(other[..., 0], 5)[one[..., 0] > 128].min() > 64


@pytest.mark.parametrize("sentence", ["It is nan.", "From nan% up.", "(NaN)", "Up to -inf."])
def test_the_sweep_catches_what_is_not_a_number(sentence):
    panel = Panel({}, lambda: 0, lambda *_: None, lambda _: sentence, height=1)
    with pytest.raises(AssertionError):
        list(sweep(panel))


def test_only_the_outer_loop_moves_the_progress_bar():
    def compute():
        with tracked(range(4), 4, "outer") as steps:
            for _ in steps:
                with tracked(range(7), 7, "inner") as inner:
                    list(inner)

    panel, seen = Panel({}, compute, lambda *_: None, str, slow=True), []
    panel.bar.observe(
        lambda change: seen.append((change.new, panel.bar.layout.visibility)), "value"
    )
    panel.refresh()
    assert seen == [(share, "visible") for share in (0.25, 0.5, 0.75, 1)]
    assert panel.bar.layout.visibility == "hidden"


def test_changing_limits_are_redrawn():
    def draw(n, ax):
        ax.plot([0, n])
        ax.set_xlabel(f"step {n % 2}")

    panel = Panel({"n": Slider("n", range(1, 4), 1)}, lambda n: n, draw, lambda n: f"{n}.")
    assert len({view.png for _, view in sweep(panel)}) == 3
