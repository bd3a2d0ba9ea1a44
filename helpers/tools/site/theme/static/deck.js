// Starts reveal.js, and shares the keys between a clicker and the panels' controls.
{
  const deck = document.querySelector(".deck");
  const printing = /print-pdf/.test(location.search);
  const inSpeakersView = /receiver/.test(location.search);
  for (const folded of deck.querySelectorAll("section:not([data-answer='']) details")) folded.open = true;

  const blank = () => Reveal.togglePause();
  const on = () => Reveal.next();
  const back = () => Reveal.prev();
  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  // A clicker sends Page Down and Page Up, a full stop or B, and F5. Some send the arrows.
  const KEYS = {
    PageDown: on, ArrowRight: on, ArrowDown: on, " ": on, PageUp: back, ArrowLeft: back, ArrowUp: back,
    b: blank, ".": blank, f: fullScreen, F5: fullScreen,
    s: () => Reveal.getPlugin("notes").open(),
    m: () => (location.href = "slides.html"),
  };

  function controlTakes(key, control) {
    if (control.matches("input[type=range]")) return key.startsWith("Arrow");
    if (control.matches("select")) return key.startsWith("Arrow") || key.length === 1;
    return key === " " && control.matches("button, input");
  }

  function actionOf({ key: pressed, target, ctrlKey, metaKey, altKey }) {
    const key = pressed.length === 1 ? pressed.toLowerCase() : pressed;
    if (ctrlKey || metaKey || altKey) return key === "p" && !altKey && (() => (location.search = "print-pdf"));
    if (Reveal.isPaused()) return blank;
    if (Reveal.isOverview() || controlTakes(key, target)) return null;
    if (key === "Escape" && target.closest(".live-panel")) return () => target.blur();
    return KEYS[key];
  }

  function takeKey(event) {
    const act = actionOf(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  // A step's words are about its own settings, so it goes back to them once it is left.
  function leave({ previousSlide }) {
    document.activeElement.blur();
    previousSlide?.querySelector(".live-moved")?.dispatchEvent(new Event("live-reset"));
  }

  // A control that is moved in the speaker's view moves on the projector too.
  const controls = [...deck.querySelectorAll(".live-controls :is(input, select)")];
  function passOn({ target }) {
    const { value, checked } = target;
    parent.opener?.postMessage({ control: controls.indexOf(target), value, checked }, "*");
  }
  function follow({ source, data }) {
    if (source?.parent.opener !== window || !controls[data.control]) return;
    Object.assign(controls[data.control], { value: data.value, checked: data.checked });
    controls[data.control].dispatchEvent(new Event("input"));
  }

  function prepareToPrint() {
    document.documentElement.dataset.theme = "light";
    // The next step holds all the words of one that grows, but has notes of its own.
    for (const step of deck.querySelectorAll("[data-grows]")) {
      const [notes, next] = [step, step.nextElementSibling].map((each) => each.querySelector(".notes > div"));
      if (!notes.innerHTML.endsWith(next.innerHTML)) notes.append(...next.childNodes);
      next.replaceWith(notes);
      step.remove();
    }
    for (const picture of deck.querySelectorAll("img")) picture.loading = "eager";
  }

  // On a phone held upright, the slides stay one long page.
  if (printing || inSpeakersView || !matchMedia("(max-width: 700px) and (orientation: portrait)").matches) {
    deck.classList.add("reveal");
    if (printing) prepareToPrint();
    else addEventListener("keydown", takeKey, { capture: true });
    if (inSpeakersView) deck.addEventListener("input", passOn);
    else addEventListener("message", follow);
    for (const row of deck.querySelectorAll(".live-controls")) row.dataset.preventSwipe = "";
    Reveal.initialize({
      width: 1280, height: 720, margin: 0, maxScale: 4, center: false, transition: "none",
      hash: true, navigationMode: "linear", slideNumber: (step) => [Reveal.getIndices(step).h + 1],
      controls: matchMedia("(hover: none)").matches,
      scrollActivationWidth: null, pdfMaxPagesPerSlide: 1, defaultTiming: 30, plugins: [RevealNotes],
    });
    Reveal.on("slidechanged", leave);
  }
}
