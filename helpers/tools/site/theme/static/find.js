// On a page that a search has led to, marks the words in their section, and goes to the match.
{
  const asked = new URLSearchParams(location.search);
  const section = asked.has("find") && document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (section) {
    const words = new Set(asked.get("find").split(" "));
    const unsearched = document.querySelector("meta[name=unsearched]").content;
    const [walker, texts] = [document.createTreeWalker(section, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) {
      const parent = walker.currentNode.parentElement;
      if (parent.closest("section") === section && !parent.closest(unsearched)) texts.push(walker.currentNode);
    }
    for (const text of texts) {
      for (const { 0: word, index } of [...text.data.matchAll(/[\p{L}\p{N}]+/gu)].reverse()) {
        if (!words.has(word.toLowerCase())) continue;
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        range.surroundContents(document.createElement("mark"));
      }
    }
    const marks = section.querySelectorAll("mark");
    const match = marks[asked.get("skip")] ?? marks[0];
    const fold = match?.closest("details");
    if (fold) fold.open = true;
    // With no search in the address, Back and a reload return to where the reader was.
    history.replaceState(history.state, "", location.pathname + location.hash);
    const show = () => match?.scrollIntoView({ block: "center", behavior: "instant" });
    addEventListener("load", () => document.fonts.ready.then(() => requestAnimationFrame(show)));
  }
}
