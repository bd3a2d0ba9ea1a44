// The theme's scripts stop at an error where a browser refuses storage. There they get a stand-in,
// which lasts as long as the page.
for (const name of ["localStorage", "sessionStorage"]) {
  try {
    window[name].setItem("heldout", "");
    window[name].removeItem("heldout");
  } catch {
    const kept = new Map();
    const value = {
      getItem: (key) => kept.get(key) ?? null,
      setItem: (key, text) => kept.set(key, String(text)),
      removeItem: (key) => kept.delete(key),
    };
    Object.defineProperty(window, name, { value });
    if (name === "localStorage") document.documentElement.dataset.storage = "refused";
  }
}
