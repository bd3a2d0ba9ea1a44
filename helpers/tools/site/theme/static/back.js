// Back, and a reload, find the panels and the folded answers as they were left. A new visit starts
// afresh, as the lesson's questions expect, so this is kept in the tab's history and not in storage.
document.addEventListener("DOMContentLoaded", () => {
  const panels = [...document.querySelectorAll(".live-panel")];
  const folds = [...document.querySelectorAll("article details:not(.option, .heldout-practice *)")];
  // The address of a panel's frames follows from their content, so a rebuilt page takes no old state.
  const edition = [folds.length, ...panels.map((panel) => panel.dataset.frames)].join();
  const left = history.state?.left?.edition === edition ? history.state.left : { places: [], open: [] };
  const places = [...left.places];
  let waiting, forgotten;

  function save() {
    clearTimeout(waiting);
    const open = folds.map((fold) => fold.open);
    if (!forgotten) history.replaceState({ ...history.state, left: { edition, places, open } }, "");
  }
  // Browsers limit how often the history may change, and a drag is many moves.
  function saveSoon() {
    clearTimeout(waiting);
    waiting = setTimeout(save, 350);
  }

  folds.forEach((fold, number) => {
    fold.open ||= Boolean(left.open[number]);
    fold.addEventListener("toggle", saveSoon);
  });
  panels.forEach((panel, number) => {
    if (places[number]) panel.dispatchEvent(new CustomEvent("live-set", { detail: places[number] }));
    panel.addEventListener("live-change", ({ detail }) => {
      places[number] = detail;
      saveSoon();
    });
  });
  addEventListener("click", ({ target }) => target.closest("a") && save(), true);
  addEventListener("submit", save, true);
  addEventListener("hashchange", save);
  addEventListener("forget", () => (forgotten = true));
});
