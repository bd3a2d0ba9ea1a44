// What a live panel needs from the page. It knows ipywidgets' class names, and no front end's.

const PATIENCE_MS = 1500;
const WAITING =
  "Python has not answered yet, so what you see may be out of date. " +
  "If the kernel has stopped or restarted, run this cell again.";

// The outputs that hold the saved picture and sentence. They come just before the panel's own.
function stillOutputs(panel, count) {
  for (let node = panel; node; node = node.parentElement ?? node.getRootNode().host) {
    if (node.querySelector(".heldout-still")) break;
    const before = node.previousElementSibling;
    if (before?.querySelector(".heldout-still")) {
      return [before, before.previousElementSibling].slice(0, count);
    }
  }
  return [];
}

// A notebook takes plain keys as commands. Saving, running the cell and Escape stay with it.
function keepKeys(panel) {
  const isOurs = ({ key, ctrlKey, metaKey, shiftKey }) =>
    !(ctrlKey || metaKey || key === "Escape" || (key === "Enter" && shiftKey));
  panel.addEventListener("keydown", (event) => isOurs(event) && event.stopPropagation());
  // Notebook 7 hears a key on its way down to the control, but heeds this attribute of Lumino's.
  const warn = (event) =>
    panel.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
  panel.addEventListener("focusin", () => window.addEventListener("keydown", warn, true));
  panel.addEventListener("focusout", () => window.removeEventListener("keydown", warn, true));
  panel.addEventListener("pointerdown", (event) => {
    const slider = event.target.closest(".widget-slider");
    const focus = () => slider.querySelector("[tabindex]").focus({ preventScroll: true });
    if (slider && !event.target.isContentEditable) {
      window.addEventListener("pointerup", () => setTimeout(focus), { once: true, capture: true });
    }
  });
}

// ipywidgets drops the point as it is typed, so that 2.7 becomes 27. Round it afterwards instead.
function roundWholeNumbers(panel) {
  const inWholeNumberBoxes = (type, act) =>
    panel.addEventListener(
      type,
      (event) => event.target.matches('input[type="number"][step="1"]') && act(event),
      true,
    );
  inWholeNumberBoxes("keypress", (event) => event.stopPropagation());
  inWholeNumberBoxes("keyup", (event) => event.stopPropagation());
  inWholeNumberBoxes("change", ({ target }) => {
    if (target.value !== "") target.value = Math.round(target.valueAsNumber);
  });
}

// ipywidgets gives a handle no name, and its place in the list as its value. It also lets the value
// beside a list's slider be typed over, and then ignores it. It undoes our changes at each move.
function mendSliders(panel) {
  const set = (element, attributes) => {
    for (const [name, value] of Object.entries(attributes)) {
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    }
  };
  const mend = () => {
    for (const slider of panel.querySelectorAll(".widget-slider")) {
      const [label, handle, value] = [".widget-label", "[tabindex]", ".widget-readout"].map((part) =>
        slider.querySelector(part),
      );
      if (!handle) continue;
      const name = label.textContent;
      set(handle, { role: "slider", "aria-label": name, "aria-valuetext": value.textContent });
      // The handle of ipywidgets 7 tells its place only by its style.
      if (handle.style.left) set(handle, { "aria-valuenow": `${parseInt(handle.style.left)}` });
      if (slider.matches(".heldout-steps")) set(value, { contenteditable: "false" });
      else set(value, { role: "textbox", "aria-label": `${name}, to type` });
    }
  };
  const attributeFilter = ["aria-valuetext", "contenteditable"];
  new MutationObserver(mend).observe(panel, { subtree: true, childList: true, attributeFilter });
  mend();
}

// A disabled button would lose the focus, and hand the next key to the notebook.
function ignoreClicksWhileWorking(panel) {
  panel.addEventListener(
    "click",
    (event) => event.target.closest(".heldout-working") && event.stopPropagation(),
    true,
  );
}

// Not every front end says when its kernel has gone, so ask whenever the panel is touched.
function noticeSilence(panel, model, notice) {
  let timer = null;
  let answered = -Infinity;
  const say = (words) => {
    notice.textContent = words;
    panel.classList.toggle("heldout-waiting", Boolean(words));
  };
  const ask = () => {
    if (timer !== null || performance.now() - answered < PATIENCE_MS) return;
    timer = setTimeout(() => {
      timer = null;
      say(WAITING);
    }, PATIENCE_MS);
    model.send("anyone there?");
  };
  const hear = () => {
    clearTimeout(timer);
    [timer, answered] = [null, performance.now()];
    say("");
  };
  model.on("msg:custom", hear);
  // A new sentence is an answer too.
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.matches(".widget-html-content"))) hear();
  }).observe(panel, { childList: true, subtree: true });
  for (const type of ["pointerdown", "keydown"]) panel.addEventListener(type, ask, true);
}

// Either the panel shows or the still does.
function showOne(panel, model) {
  const update = () => {
    const live = !panel.classList.contains("jupyter-widgets-disconnected");
    for (const output of stillOutputs(panel, model.get("still_outputs"))) {
      output.style.setProperty("display", live ? "none" : "", "important");
    }
  };
  new MutationObserver(update).observe(panel, { attributeFilter: ["class"] });
  new ResizeObserver(update).observe(panel);
  update();
}

function render({ model, el }) {
  el.classList.add("heldout-notice");
  el.setAttribute("aria-live", "polite");
  // A view is made before it is put on the page, and gets a size when it is.
  const arrival = new ResizeObserver(() => {
    const panel = el.closest(".heldout-panel");
    if (!panel || !el.isConnected) return;
    arrival.disconnect();
    showOne(panel, model);
    keepKeys(panel);
    roundWholeNumbers(panel);
    mendSliders(panel);
    ignoreClicksWhileWorking(panel);
    noticeSilence(panel, model, el);
  });
  arrival.observe(el);
}

export default { render };
