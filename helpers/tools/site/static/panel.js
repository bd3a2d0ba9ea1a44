// Swaps a live panel's picture and sentence for those that Python made for the controls' places.
// A panel's figure has the class "live-moved" while its controls are not where its HTML put them.
// It obeys the event "live-reset", and "live-set", whose detail is the places. It sends "live-change".
(() => {
  "use strict";

  const PICTURES_KEPT = 24;
  const MILLISECONDS_BEFORE_FADING = 120;
  const NOT_LOADED = "The picture for these settings could not be loaded. Move a control to try again.";
  const SEED_CHANGED = "The seed is different now. To see what a control does, move it back and forth at this seed.";
  const PIXELS_OF_A_DRAG = 8;
  const CONTROL_KEYS = /^(Arrow.*|Home|End| |Enter)$/;

  // A panel's frames: [wide picture, sentence, narrow picture] by the controls' places, as in "0,3,1".
  const loadFrames = (address) =>
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: address });
      script.onload = () => (script.frames ? resolve(script.frames) : reject());
      script.onerror = reject;
      document.head.append(script);
    });

  const pictures = new Map(); // the most recently used comes last
  function loadPicture(address) {
    let loading = pictures.get(address);
    if (!loading) {
      const picture = Object.assign(new Image(), { src: address });
      // A browser that is short of memory may refuse to decode ahead, and still show the picture.
      loading = picture.decode().catch(() => {
        if (picture.naturalWidth) return;
        pictures.delete(address);
        throw new Error(`${address} did not load`);
      }).then(() => picture);
    }
    pictures.delete(address);
    pictures.set(address, loading);
    if (pictures.size > PICTURES_KEPT) pictures.delete(pictures.keys().next().value);
    return loading;
  }

  class Control {
    constructor(input) {
      this.input = input;
      this.label = input.getAttribute("aria-label");
      this.texts = JSON.parse(input.dataset.texts);
      this.readout = input.parentElement.querySelector(".live-value");
    }

    // A browser moves a slider as soon as a finger lands, though the finger may go on to scroll.
    // So the move is held back until the finger goes sideways, or lifts.
    onMove(moved) {
      let touch = null;
      const release = () => {
        const held = touch?.held;
        touch = null;
        if (held !== undefined) moved(held);
      };
      const on = (name, listener) => this.input.addEventListener(name, listener);
      on("input", () => {
        if (!touch) return moved(this.place);
        touch.held = this.place;
        this.place = touch.place;
      });
      if (this.input.type !== "range") return;
      on("pointerdown", ({ pointerType, x, y }) => {
        touch = pointerType === "mouse" ? null : { x, y, place: this.place };
      });
      on("pointermove", ({ x, y }) => {
        if (!touch) return;
        if (Math.abs(x - touch.x) > Math.max(PIXELS_OF_A_DRAG, Math.abs(y - touch.y))) release();
      });
      on("pointerup", release);
      for (const end of ["touchend", "touchcancel", "keydown"]) on(end, () => (touch = null));
    }

    get place() {
      return Number(this.input.type === "checkbox" ? this.input.checked : this.input.value);
    }

    set place(place) {
      if (this.input.type === "checkbox") this.input.checked = place > 0;
      else this.input.value = place;
      if (!this.readout) return;
      this.readout.textContent = this.texts[place];
      this.input.setAttribute("aria-valuetext", this.texts[place]);
    }
  }

  class LivePanel {
    constructor(figure) {
      const part = (name) => figure.querySelector(`.live-${name}`);
      this.figure = figure;
      this.image = figure.querySelector("img");
      this.source = figure.querySelector("source");
      if (figure.closest(".deck")) this.source.remove(); // a slide is wide in any window
      [this.sentence, this.note, this.inWords] = ["sentence", "note", "settings"].map(part);
      this.controls = [...figure.querySelectorAll("[data-texts]")].map((input) => new Control(input));
      this.seed = this.controls.findIndex((control) => "seed" in control.input.dataset);
      this.start = this.controls.map((control) => control.place);
      this.wanted = [...this.start];
      this.turn = 0;
      this.moveControlsTo(this.wanted);
      this.note.textContent = this.note.dataset.hint;

      this.controls.forEach((control, number) =>
        control.onMove((place) => {
          this.wanted[number] = place;
          this.moved = number;
          this.show(number === this.seed);
        }),
      );
      for (const button of figure.querySelectorAll("[data-places]")) {
        button.addEventListener("click", () => this.goTo(JSON.parse(button.dataset.places)));
      }
      part("reset").addEventListener("click", () => this.goTo(this.start));
      figure.addEventListener("live-reset", () => this.goTo(this.start));
      figure.addEventListener("live-set", (event) => this.goTo(event.detail));
      this.offer = part("offer");
      this.offer.querySelector("button").addEventListener("click", () => {
        this.wanted[this.seed] = 0;
        this.show(false, SEED_CHANGED);
        this.controls[this.moved ?? this.seed].input.focus({ preventScroll: true });
      });
      const box = part("controls");
      // The same keys turn the page, in the deck and in the theme.
      for (const keyed of [box, this.offer]) {
        keyed.addEventListener("keydown", (event) => CONTROL_KEYS.test(event.key) && event.stopPropagation());
      }
      box.hidden = false;
      figure.classList.add("live-ready");
    }

    goTo(places) {
      if (String(places) === String(this.wanted)) return; // so that a hidden panel loads nothing
      this.wanted = [...places];
      this.show();
    }

    frames() {
      return (this.loading ??= loadFrames(this.figure.dataset.frames).catch((error) => {
        this.loading = null;
        throw error;
      }));
    }

    // Some settings have just the seed's first few values.
    nearestDrawn(frames, wanted) {
      const places = [...wanted];
      while (!(places in frames) && places[this.seed] > 0) places[this.seed]--;
      return places;
    }

    moveControlsTo(places) {
      this.controls.forEach((control, number) => (control.place = places[number]));
      this.figure.classList.toggle("live-moved", String(places) !== String(this.start));
      this.figure.dispatchEvent(new CustomEvent("live-change", { detail: [...places] }));
    }

    async show(seedMoved = false, remark = "") {
      const turn = ++this.turn;
      const fading = setTimeout(() => turn === this.turn && this.busy(true), MILLISECONDS_BEFORE_FADING);
      this.moveControlsTo(this.wanted);
      try {
        const frames = await this.frames();
        if (turn !== this.turn) return;
        const places = this.nearestDrawn(frames, this.wanted);
        const note = remark || this.noteOn(places);
        // Only the reader changes the seed, or its effect would pass for another control's.
        if (!seedMoved && !(this.wanted in frames)) return this.offerAnotherSeed(places);
        this.wanted = [...places];
        this.moveControlsTo(places);
        const address = this.pictureOf(frames[places]);
        if (address) await loadPicture(address);
        if (turn !== this.turn) return;
        const [wide, sentence, narrow] = frames[places];
        this.display(wide, sentence, note, narrow);
        requestAnimationFrame(() => setTimeout(() => this.loadNeighbours()));
      } catch {
        if (turn === this.turn) this.display("", NOT_LOADED, "");
      } finally {
        clearTimeout(fading);
      }
    }

    offerAnotherSeed(nearest) {
      const { texts, place } = this.controls[this.seed];
      const last = texts[nearest[this.seed]];
      const words = `This page has these settings only up to seed ${last}, and you are at seed ${texts[place]}.`;
      this.display("", words, "To see what a control does, compare pictures that have the same seed.");
      this.offer.querySelector("p").textContent = words;
      this.offer.querySelector("button").textContent = `Go to seed ${texts[0]}`;
      this.offer.hidden = false;
    }

    noteOn(places) {
      if (places[this.seed] === this.wanted[this.seed]) return this.note.dataset.hint;
      const { texts } = this.controls[this.seed];
      const last = texts[places[this.seed]];
      return `At these settings this page stops at seed ${last}. The notebook has every seed.`;
    }

    pictureOf([wide, , narrow] = []) {
      return this.source.isConnected && matchMedia(this.source.media).matches ? narrow : wide;
    }

    display(address, sentence, note, narrow) {
      if (address) this.source.srcset = narrow;
      if (address) Object.assign(this.image, { loading: "eager", src: address });
      Object.assign(this.image, { hidden: !address, alt: sentence });
      this.offer.hidden = true;
      this.sentence.textContent = sentence;
      this.note.textContent = note;
      this.inWords.textContent = this.controls.map((c) => `${c.label}: ${c.texts[c.place]}`).join(" · ");
      this.busy(false);
    }

    busy(isBusy) {
      this.figure.setAttribute("aria-busy", isBusy);
    }

    async loadNeighbours() {
      const frames = await this.frames().catch(() => ({}));
      this.wanted.forEach((place, number) => {
        for (const step of [1, -1]) {
          const wanted = [...this.wanted];
          wanted[number] = place + step;
          const address = this.pictureOf(frames[this.nearestDrawn(frames, wanted)]);
          if (address) loadPicture(address).catch(() => {});
        }
      });
    }
  }

  function start() {
    for (const figure of document.querySelectorAll(".live-panel:not(.live-ready)")) {
      const panel = new LivePanel(figure);
      // Nothing loads until the panel is on screen, so a hidden slide costs nothing.
      new IntersectionObserver((entries) => {
        if (entries.some((entry) => entry.isIntersecting)) panel.loadNeighbours();
      }).observe(figure);
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
