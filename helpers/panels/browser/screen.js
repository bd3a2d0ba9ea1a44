// Shows a panel's picture and sentence, and fetches those of a control's next values ahead of time.
// helpers/panels/screen.py is Python's side.

const FRAMES_KEPT = 60; // as PNGs. Only those within reach are also kept as pixels.
const REACH = [1, -1, 2, 3, -2]; // steps in the way that the control last moved, likeliest first
const DOUBT_MS = 500;
const TURN_MS = 2000;

// All panels take turns, so that a cell finds at most one request in front of it.
const turn = (globalThis.heldoutTurn ??= { until: 0 });

// These two read the models of ipywidgets' sliders, menus, tick boxes and number boxes.
const placeOf = (control) => control.get("index") ?? control.get("value") - (control.get("min") ?? 0);
const MOVES = "change:index change:value";

function frameOf(said, png) {
  return { ...said, key: String(said.places), png: png && new Blob([png], { type: "image/png" }) };
}

function add(parent, tag, properties) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

// The picture, the sentence and the downloads, which always change together.
class Display {
  frame = null;
  #decoded = new Set();
  #begun = 0;
  #painted = 0;

  constructor(el, formats, download) {
    el.classList.add("heldout-screen");
    this.canvas = add(el, "canvas", { className: "heldout-picture", hidden: true });
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", "A chart, which the next sentence describes");
    this.canvas.addEventListener("contextrestored", () => this.show(this.frame));
    this.words = add(el, "div", { className: "heldout-words" });
    this.sentence = add(this.words, "div", { className: "tex2jax_ignore mathjax_ignore" });
    this.sentence.setAttribute("role", "status");
    this.buttons = add(this.words, "div", { className: "heldout-downloads" });
    for (const format of formats) {
      const title = `Download the picture as ${format.toUpperCase()}`;
      const onclick = () => download(this.frame.pictured, format);
      const textContent = `↓ ${format.toUpperCase()}`;
      add(this.buttons, "button", { textContent, title, onclick }).setAttribute("aria-label", title);
    }
  }

  decode(frame) {
    return (frame.decoding ??= createImageBitmap(frame.png).then((pixels) => {
      frame.pixels = pixels;
      this.#decoded.add(frame);
    }));
  }

  keepDecoded(frames) {
    for (const frame of this.#decoded) {
      if (frames.includes(frame)) continue;
      frame.pixels.close();
      frame.pixels = frame.decoding = null;
      this.#decoded.delete(frame);
    }
    for (const frame of frames) if (frame?.png) this.decode(frame);
  }

  // A canvas takes decoded pixels at once. An <img> would show them a refresh or two later.
  async show(frame) {
    const order = ++this.#begun;
    while (frame.png && !frame.pixels) await this.decode(frame);
    if (order < this.#painted) return;
    [this.frame, this.#painted] = [frame, order];
    const { canvas, sentence, buttons } = this;
    canvas.hidden = buttons.hidden = !frame.png;
    canvas.classList.toggle("heldout-earlier", !frame.lasting);
    sentence.textContent = frame.sentence;
    if (!frame.png) return;
    const { width, height } = frame.pixels;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false }).drawImage(frame.pixels, 0, 0);
  }
}

// Which frame belongs on show, and which to ask for next.
class Frames {
  controls = [];
  chosen = null; // the places of the page's controls
  attended = -1; // the control that has the focus or the pointer
  #kept = new Map();
  #pythons = null; // the frame for Python's controls
  #shown = null;
  #passed = []; // the settings chosen since the one on show
  #heading = 1;
  #asking = false;
  #declined = false;
  #doubts = 0;
  #timer = null;

  constructor(model, display) {
    Object.assign(this, { model, display });
  }

  moved() {
    const places = this.controls.map(placeOf);
    const step = this.chosen && places.map((place, n) => place - this.chosen[n]).find(Boolean);
    const key = String(places);
    [this.chosen, this.#heading] = [places, step < 0 ? -1 : 1];
    [this.#declined, this.#doubts] = [false, 0];
    const frame = key === this.#pythons.key ? this.#pythons : this.#kept.get(key);
    this.#passed = frame ? [] : [...this.#passed.slice(-FRAMES_KEPT), key];
    if (frame) this.#show(frame);
    this.planIn(DOUBT_MS); // or sooner, when Python has followed
  }

  heardFromPython(frame) {
    this.#pythons = this.#take(frame);
    this.#declined = false;
    this.planIn(0);
  }

  answered(frame) {
    [this.#asking, this.#declined, turn.until] = [false, !frame, 0];
    if (frame) this.#take(frame);
    this.planIn(0);
  }

  planIn(wait) {
    this.stop();
    this.#timer = setTimeout(() => this.#plan(wait), wait);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  // During a drag, a frame that is already passed still shows, but never after a later one.
  #take(news) {
    const known = this.#kept.get(news.key);
    const frame = known?.checksum === news.checksum ? known : news;
    this.#kept.delete(frame.key);
    if (frame.lasting) this.#kept.set(frame.key, frame);
    if (this.#kept.size > FRAMES_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    const isChosen = !this.chosen || frame.key === String(this.chosen);
    const passed = isChosen ? this.#passed.length : this.#passed.indexOf(frame.key) + 1;
    this.#passed.splice(0, passed);
    if (isChosen || passed) this.#show(frame);
    return frame;
  }

  #show(frame) {
    if (frame !== this.#shown) this.display.show((this.#shown = frame));
  }

  #withinReach() {
    const { attended, chosen } = this;
    const last = this.model.get("last_places")[attended];
    if (last === undefined) return [];
    return REACH.map((steps) => chosen[attended] + steps * this.#heading)
      .filter((place) => place >= 0 && place <= last)
      .map((place) => chosen.map((other, n) => (n === attended ? place : other)));
  }

  #plan(waited) {
    if (!this.chosen) return;
    const near = this.#withinReach();
    const wanted = near.length ? [this.chosen, ...near] : [];
    this.display.keepDecoded(wanted.map((places) => this.#kept.get(String(places))));
    if (this.#asking) return;
    if (this.#pythons.key !== String(this.chosen)) return this.#doubt(waited);
    const places = near.find((places) => !this.#kept.has(String(places)));
    if (places && !this.#declined) this.#ask({ places }, waited);
  }

  // A move can cross with a cell's `set`, and ipywidgets 7 then leaves the two sides apart. An empty
  // request lets every move arrive first. If they still differ, Python's controls are taken.
  #doubt(waited) {
    if (waited < DOUBT_MS) this.planIn(DOUBT_MS);
    else if (this.#doubts < 2 && this.#ask({ controls: this.#doubts > 0 }, waited)) this.#doubts++;
  }

  // The classic notebook gives no status. There, a request waits behind the running cells.
  #ask(request, waited) {
    const status = this.model.widget_manager.kernel?.status ?? "idle";
    if (status !== "idle" || performance.now() < turn.until) {
      this.planIn(Math.min(2 * waited + 4, DOUBT_MS));
      return false;
    }
    [this.#asking, turn.until] = [true, performance.now() + TURN_MS];
    this.model.send(request);
    return true;
  }
}

// Of the pointer and the focus, the one that was last used counts.
function followAttention(row, frames) {
  const attend = (...states) => {
    const places = states.map((state) => [...row.children].findIndex((c) => c.matches(state)));
    const attended = places.find((place) => place >= 0) ?? -1;
    if (attended === frames.attended) return;
    frames.attended = attended;
    frames.planIn(0);
  };
  const on = (types, ...states) =>
    types.forEach((type) => row.addEventListener(type, () => attend(...states), true));
  on(["pointerover", "pointerleave"], ":hover", ":focus-within");
  on(["focusin", "focusout", "keydown"], ":focus-within", ":hover");
}

function save(name, buffers) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(buffers));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function render({ model, el }) {
  let downloads = 0; // an answer reaches every view of the panel
  const display = new Display(el, model.get("formats"), (places, download) => {
    downloads++;
    model.send({ places, download });
  });
  const frames = new Frames(model, display);
  const hear = () => frames.heardFromPython(frameOf(model.get("frame"), model.get("frame").png));
  model.on("change:frame", hear);
  model.on("msg:custom", ({ file, frame }, buffers) => {
    if (!file) frames.answered(frame && frameOf(frame, buffers?.[0]));
    else if (downloads && downloads--) save(file, buffers);
  });
  hear();

  const moved = () => frames.moved();
  const ids = model.get("control_ids");
  Promise.all(ids.map((id) => model.widget_manager.get_model(id))).then((controls) => {
    frames.controls = controls;
    for (const control of controls) control.on(MOVES, moved);
    moved();
  });
  // A view is made before it is put on the page, and gets a size when it is.
  const arrival = new ResizeObserver(() => {
    const row = el.closest(".heldout-panel")?.querySelector(".heldout-controls");
    if (!row) return;
    arrival.disconnect();
    followAttention(row, frames);
  });
  arrival.observe(display.words);

  return () => {
    for (const control of frames.controls) control.off(MOVES, moved);
    frames.stop();
    display.keepDecoded([]);
  };
}

export default { render };
