// Fits code, output, tables and formulas to a narrow screen, where styles alone cannot.
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;

  // A line that wraps goes on further in than it began, so that code keeps its shape.
  function line(text, ...content) {
    const element = make("span", "line", ...content, "\n");
    element.style.setProperty("--indent", Math.min(text.search(/\S|$/), 12));
    return element;
  }

  function wrapCode(pre) {
    const lines = [[]];
    for (const node of [...pre.childNodes]) {
      node.textContent.split("\n").forEach((piece, number) => {
        if (number) lines.push([]);
        if (piece) lines.at(-1).push(Object.assign(node.cloneNode(), { textContent: piece }));
      });
    }
    if (!lines.at(-1).length) lines.pop();
    pre.replaceChildren(...lines.map((nodes) => line(nodes.map((node) => node.textContent).join(""), ...nodes)));
    // A long chain of calls then breaks between its names, and not inside one.
    for (const sign of all(".o, .p", pre)) {
      if (sign.textContent.endsWith("(")) sign.after(document.createElement("wbr"));
      else if (sign.textContent === "." && /[)\]]$/.test(sign.previousSibling?.textContent)) sign.before(document.createElement("wbr"));
    }
  }

  // Bare numbers mean nothing once they leave their column. A line that names its numbers may wrap.
  function isTable(lines) {
    const bareNumbers = (text) => text.trim().split(/ {2,}/).filter((cell) => /^[-+−±\d.,% ]*\d%?$/.test(cell));
    const ruled = lines.length > 2 && lines[0].startsWith(" ") && lines.every((text) => text.length === lines[0].length);
    return lines.length > 1 && (ruled || lines.some((text) => bareNumbers(text).length > 1));
  }

  // Where every line has more than two spaces between two columns, the rest can be given up.
  function printedTable(texts) {
    const blank = (place) => texts.every((text) => (text[place] ?? " ") === " ");
    const spare = (place) => [0, 1, 2].every((back) => blank(place - back));
    const letters = (text) => text.split("").map((letter, place) => (spare(place) ? make("span", "spare", letter) : letter));
    const table = make("span", "printed-table");
    for (const text of texts) table.append(...letters(text), "\n");
    table.normalize();
    return table;
  }

  // The values go under their label when they do not fit beside it.
  function labelledLine(text, padded) {
    const ways = padded ? [/^( *)(.*?: +)(\S.*)$/] : [/^( *)(\S.*\S {2,})(\S.*)$/, /^( *)(.*?: )(.{1,44})$/];
    const [, start, label, values] = ways.map((way) => text.match(way)).find(Boolean) ?? [];
    if (!label) return line(text, text);
    const rest = [label, make("span", "values", values)];
    return padded ? line(label, make("span", "spare", start), ...rest) : line(text, start, ...rest);
  }

  function wrapOutput(pre) {
    const [lines, runs] = [pre.textContent.replace(/\n$/, "").split("\n"), []];
    const spaced = (text) => text?.includes("  ");
    const colonAt = (text) => (text?.includes(": ") ? text.indexOf(": ") : NaN);
    const underAColon = (number) => [-1, 1].some((step) => colonAt(lines[number + step]) === colonAt(lines[number]));
    lines.forEach((text, number) => {
      const aligned = Boolean(text ? spaced(text) || underAColon(number) : spaced(lines[number - 1]) && spaced(lines[number + 1]));
      if (runs.at(-1)?.aligned !== aligned) runs.push({ aligned, texts: [] });
      runs.at(-1).texts.push(text);
    });
    pre.replaceChildren(...runs.flatMap(({ aligned, texts }) => {
      if (aligned && isTable(texts)) return printedTable(texts);
      const colon = texts[0].indexOf(": ");
      const padded = texts.length > 1 && colon > 0 && texts.every((text) => text.indexOf(": ") === colon);
      const wrapping = texts.map((text) => labelledLine(text, padded));
      return padded ? make("span", "printed-list", ...wrapping) : wrapping;
    }));
  }

  // Shrinks the lettering until the box fits, and says whether it does, at `least` pixels or more.
  function shrink(box, least) {
    box.style.fontSize = "";
    for (let size = parseFloat(getComputedStyle(box).fontSize); overflows(box); ) {
      if (size <= least) return false;
      box.style.fontSize = `${(size = Math.max(size - 0.5, least))}px`;
    }
    return true;
  }

  // Chromium never breaks a formula, so it is cut into formulas, before each sign outside brackets.
  function breakUp(math) {
    const row = math.children.length === 1 && math.firstElementChild.matches("mrow") ? math.firstElementChild : math;
    const sides = [[]]; // a line breaks at "=" sooner than at "+"
    let depth = 0;
    for (const part of [...row.children]) {
      const sign = part.matches("mo") ? part.textContent : "";
      const [relation, operation] = [/^[=≈<>≤≥]$/, /^[-+−×]$/].map((signs) => !depth && signs.test(sign));
      if (relation) sides.push([]);
      if (operation || !sides.at(-1).length || (!depth && part.previousSibling?.nodeName === "mspace")) {
        sides.at(-1).push(math.cloneNode());
      }
      if ((relation || operation) && sides.flat().length > 1) part.setAttribute("form", "infix");
      depth += /^[([{]$/.test(sign) - /^[)\]}]$/.test(sign);
      sides.at(-1).at(-1).append(part.cloneNode(true));
    }
    math.replaceWith(make("span", "broken", ...sides.map((pieces) => make("span", "broken", ...pieces))));
  }

  // Nor does it break the words over or under a fraction's bar.
  function inTwoLines(words) {
    const text = words.textContent;
    const cut = text.indexOf("\u00a0", text.length / 2 - 4) + 1;
    const inside = (tag, ...children) => {
      const element = document.createElementNS(words.namespaceURI, tag);
      element.append(...children);
      return element;
    };
    const row = (textContent) => inside("mtr", inside("mtd", Object.assign(words.cloneNode(), { textContent })));
    if (cut) words.replaceWith(inside("mtable", row(text.slice(0, cut)), row(text.slice(cut))));
  }

  function fitFormula(box) {
    box.style.fontSize = "";
    if (overflows(box)) all(":scope > math", box).forEach(breakUp);
    if (shrink(box, 14)) return;
    all("mfrac > mrow > mi:only-child", box).filter((words) => words.textContent.length > 30).forEach(inTwoLines);
    shrink(box, 11);
  }

  // A table of words becomes a card for each row. One of numbers must keep its columns.
  function fitTable(table) {
    const [box, cells] = [table.parentElement, all("tbody td", table)];
    table.classList.remove("stacked");
    const numbers = cells.filter((cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell.textContent));
    const squeezed = cells.some((cell) => cell.offsetWidth < 110 && cell.textContent.length > 60);
    if (innerWidth > 700 || numbers.length > cells.length / 2 || !(overflows(box) || squeezed)) return;
    const headings = all("thead th", table).map((heading) => heading.textContent.trim());
    for (const cell of cells) cell.dataset.heading = cell.textContent.trim() && (headings[cell.cellIndex] ?? "");
    table.classList.toggle("terse", cells.every((cell) => cell.textContent.length < 20));
    table.classList.add("stacked");
  }

  // Whatever still scrolls says so, and the keyboard can reach it.
  function showScrolling(box) {
    const scrolls = overflows(box);
    if (scrolls === box.classList.contains("scrolls")) return;
    box.classList.toggle("scrolls", scrolls);
    box.tabIndex = scrolls ? 0 : -1;
    if (scrolls) box.before(make("span", "scroll-cue", "Scroll sideways for more"));
    else box.previousElementSibling.remove();
  }

  for (const pre of all("article .highlight > pre")) (pre.closest(".cell_output") ? wrapOutput : wrapCode)(pre);
  for (const table of all("article table:not(.table)")) {
    const box = make("div", "output-table");
    table.before(box);
    box.append(table);
  }

  function fit() {
    for (const math of all("article :is(p, td) > math")) {
      if (math.getBoundingClientRect().width > math.parentElement.clientWidth) breakUp(math);
    }
    all(".formula").forEach(fitFormula);
    all("article table.table").forEach(fitTable);
    for (const box of all(".printed-table, .printed-list")) {
      box.classList.remove("tight");
      if (shrink(box, 11)) continue;
      box.classList.add("tight");
      if (!shrink(box, 10)) box.style.fontSize = "11px";
    }
    for (const box of all(".output-table")) shrink(box, 12);
    all(".formula, .printed-table, .output-table, .pst-scrollable-table-container").forEach(showScrolling);
  }

  const article = document.querySelector("article");
  let width = article?.clientWidth;
  fit();
  document.fonts.ready.then(fit);
  // Fitting changes the article's height, so it waits until the observer has finished.
  const widths = new ResizeObserver(() => width !== (width = article.clientWidth) && setTimeout(fit));
  if (article) widths.observe(article);
  document.addEventListener("toggle", ({ target }) => target.open && target.querySelector("table, math") && fit(), true);
  document.addEventListener("keydown", (event) => {
    // The theme turns the page with the same arrows.
    if (event.key.startsWith("Arrow") && event.target.matches(".scrolls")) event.stopImmediatePropagation();
  }, true);
}
