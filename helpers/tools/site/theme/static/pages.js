// The buttons above a page, and what printing and reading from a disk need.
{
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // A page on a disk may neither fetch nor download its neighbours, but it may load them as scripts.
  if (location.protocol === "file:") {
    for (const link of all("a[download][href$='.ipynb']")) link.addEventListener("click", saveNotebook);
  }

  function saveNotebook(event) {
    event.preventDefault();
    const { href } = event.currentTarget;
    const script = Object.assign(document.createElement("script"), { src: `${href}.js` });
    script.onload = () => {
      const file = URL.createObjectURL(new Blob([script.notebook], { type: "application/x-ipynb+json" }));
      const download = decodeURIComponent(href.split("/").pop());
      Object.assign(document.createElement("a"), { href: file, download }).click();
    };
    document.head.append(script);
  }

  document.getElementById("print-page").addEventListener("click", () => print());
  document.getElementById("open-answers")?.addEventListener("click", ({ currentTarget }) => {
    const open = currentTarget.getAttribute("aria-pressed") === "false";
    currentTarget.setAttribute("aria-pressed", open);
    for (const answer of all("article details")) answer.open = open;
  });

  // On a narrow screen a menu lies over the page, so it closes once it has led somewhere.
  for (const menu of all("dialog[id$='sidebar-modal']")) {
    menu.addEventListener("click", ({ target }) => {
      const link = target.closest("a[href^='#']");
      if (!link) return;
      menu.close();
      // The theme gives the focus back to the toolbar as the menu closes.
      const section = document.getElementById(decodeURIComponent(link.hash.slice(1)));
      const follow = () => section && Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
      menu.addEventListener("close", follow, { once: true });
    });
  }

  // A hand-out is light, and its links lead to the published site, not to the teacher's disk.
  const published = document.querySelector("link[rel=canonical]")?.href;
  const links = all("article a[href]:not([href^='#'])").map((a) => [a, a.getAttribute("href")]);
  for (const [link, target] of links) link.classList.toggle("elsewhere", /^https?:/.test(target));
  // Chromium would print the pictures that are on the screen, which on a phone are the narrow ones.
  const narrow = all("picture > source").map((source) => [source, source.media]);
  let theme;
  addEventListener("beforeprint", () => {
    for (const [source] of narrow) source.media = "not all";
    theme ??= root.dataset.theme;
    root.dataset.theme = "light";
    if (published) for (const [link, target] of links) link.href = new URL(target, published);
  });
  addEventListener("afterprint", () => {
    root.dataset.theme = theme ?? root.dataset.theme;
    theme = undefined;
    for (const [source, media] of narrow) source.media = media;
    for (const [link, target] of links) link.setAttribute("href", target);
  });
}
