// Keeps the reader's place, finished lessons and quiz answers in the browser, and offers to carry on.
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const meta = (name) => document.querySelector(`meta[name=${name}]`).content;
  const [page, lessons] = [DOCUMENTATION_OPTIONS.pagename, JSON.parse(meta("lessons"))];
  const root = new URL(document.documentElement.dataset.content_root, location.href);
  const addressOf = (lesson) => new URL(`${encodeURIComponent(lesson)}.html`, root).href;
  const CARRY_ON = "#carry-on";
  const READING_LINE = 80; // pixels from the top of the window, just under the toolbar

  // Each fact has a key of its own, so two tabs cannot undo each other. The site's path keeps courses apart.
  const prefix = `heldout ${root.pathname} `;
  function recall(fact) {
    try {
      return JSON.parse(localStorage.getItem(prefix + fact));
    } catch {
      return null;
    }
  }
  function remember(fact, value) {
    try {
      if (value) localStorage.setItem(prefix + fact, JSON.stringify(value));
      else localStorage.removeItem(prefix + fact);
    } catch {
      // The storage is full. The page works without it.
    }
  }

  const headingOf = (section) => section.firstElementChild.textContent.replace(/#$/, "");
  const linkTo = (lesson) => all(".bd-links a").find((link) => link.href === addressOf(lesson));
  const finishedBox = document.querySelector("#finished input");

  function showFinished() {
    for (const link of all(".bd-links a, .lessons a")) {
      const lesson = link.matches(".current") ? page : lessons.find((name) => addressOf(name) === link.href);
      link.querySelector(".tick")?.remove();
      if (!recall(`finished ${lesson}`)) continue;
      const tick = make("i", { className: "tick", role: "img", ariaLabel: "finished" });
      (link.querySelector("b") ?? link).append(tick);
    }
    if (finishedBox) finishedBox.checked = Boolean(recall(`finished ${page}`));
  }

  function finish(finished) {
    remember(`finished ${page}`, finished);
    showFinished();
  }

  // A question is known by all its words, so an answer never passes to one that has changed.
  function questions() {
    return all("article .option:not(.option + .option)").map((first) => {
      const [options, stem] = [[first], []];
      while (options.at(-1).nextElementSibling?.matches(".option")) options.push(options.at(-1).nextElementSibling);
      for (let part = first; (part = part.previousElementSibling) && !part.matches(".option"); ) stem.push(part);
      const words = [...stem, ...options].map((part) => part.textContent.replace(/\s/g, "")).join("|");
      let digest = 0n;
      for (const letter of words) digest = BigInt.asUintN(64, digest * 1000003n + BigInt(letter.codePointAt(0)));
      return { options, fact: `answer ${page} ${digest.toString(36)}` };
    });
  }

  function rememberAnswers() {
    const quiz = questions();
    const answered = () => quiz.every(({ fact }) => recall(fact));
    for (const { options, fact } of quiz) {
      const chosen = () => [recall(fact) ?? []].flat();
      options.forEach((option, number) => {
        option.open ||= chosen().includes(number);
        option.classList.toggle("recalled", option.open); // last week's click must not print in a hand-out
        // Only the reader's own click counts, and not "All answers".
        option.querySelector("summary").addEventListener("click", () => {
          option.classList.remove("recalled");
          const [before, others] = [answered(), chosen().filter((other) => other !== number)];
          remember(fact, option.open ? others.length && others : [...others, number]);
          if (finishedBox && !before && answered()) finish(true);
        });
      });
    }
  }

  // A place is a section and a share of its height, so it holds at another width, and after most edits.
  let reading = false;
  function rememberPlace() {
    const passed = all("article section").filter((s) => s.getBoundingClientRect().top <= READING_LINE + 1);
    if (!reading || !passed.length || scrollY < innerHeight / 2) return;
    const [section, { top, height }] = [passed.at(-1), passed.at(-1).getBoundingClientRect()];
    const heading = section.matches("section section") ? headingOf(section) : "";
    remember(`place ${page}`, { anchor: section.id, heading, share: Math.min((READING_LINE - top) / height, 1) });
    remember("last", page);
  }

  function offerInALesson() {
    const place = recall(`place ${page}`);
    const section = document.getElementById(place?.anchor);
    const go = () => {
      const { top, height } = section.getBoundingClientRect();
      scrollBy({ top: top + place.share * height - READING_LINE, behavior: "instant" });
      Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
    };
    if (location.hash === CARRY_ON) {
      history.replaceState(history.state, "", location.pathname);
      if (section) addEventListener("load", () => document.fonts.ready.then(() => requestAnimationFrame(go)));
      return;
    }
    // A page that is gone back to must be laid out as it was left.
    const offered = history.state?.offered ?? Boolean(section && !location.hash && !recall(`finished ${page}`));
    history.replaceState({ ...history.state, offered }, "");
    if (!offered || !section) return;
    const where = section.matches("section section") ? `at “${headingOf(section)}”` : "part of the way down";
    const button = make("button", { type: "button", onclick: go }, "Carry on");
    document.querySelector("article").prepend(make("p", { className: "carry-on" }, make("span", {}, `You were ${where}.`), button));
  }

  function offerAtHome() {
    document.querySelector(".carry-on")?.remove();
    const [last, finished] = [recall("last"), lessons.filter((lesson) => recall(`finished ${lesson}`))];
    if (!lessons.includes(last) && !finished.length) return;
    const onward = [...lessons.slice(Math.max(lessons.indexOf(last), 0)), ...lessons];
    const next = onward.find((lesson) => !finished.includes(lesson));
    const heading = recall(`place ${next}`)?.heading;
    const count = finished.length ? `You have finished ${finished.length} of ${lessons.length} lessons. ` : "";
    const title = next && linkTo(next).textContent.trim();
    const where = !next ? "" : heading ? `You were in ${title}, at “${heading}”.` : `Next is ${title}.`;
    const link = next ? [make("a", { href: addressOf(next) + CARRY_ON }, "Carry on")] : [];
    document.querySelector("h1").after(make("p", { className: "carry-on" }, make("span", {}, count + where), ...link));
  }

  function forget() {
    if (!confirm("Forget your place, finished lessons, quiz answers and practice in this course?")) return;
    for (const key of Object.keys(localStorage)) if (key.startsWith(prefix)) localStorage.removeItem(key);
    localStorage.removeItem(`heldout-practice ${meta("course")}`);
    reading = false;
    history.replaceState(null, "", location.pathname);
    history.scrollRestoration = "manual";
    dispatchEvent(new Event("forget"));
    location.reload();
  }

  if (document.documentElement.dataset.storage !== "refused") {
    for (const part of all("#memory, #finished")) part.hidden = false;
    document.querySelector("#memory button").addEventListener("click", forget);
    finishedBox?.addEventListener("change", () => finish(finishedBox.checked));
    rememberAnswers();
    const refresh = () => {
      showFinished();
      if (page === "index") offerAtHome();
    };
    refresh();
    addEventListener("pageshow", ({ persisted }) => persisted && refresh());
    addEventListener("storage", refresh);
    if (lessons.includes(page)) {
      offerInALesson();
      // A link that opens the page part of the way down is no reason to lose the old place.
      for (const act of ["wheel", "touchmove", "keydown", "pointerdown"]) {
        addEventListener(act, () => (reading = true), { passive: true });
      }
      // Nor is a quick scroll back to the top, so a place counts only once the reader rests there.
      let resting;
      addEventListener("scroll", () => {
        clearTimeout(resting);
        resting = setTimeout(rememberPlace, 500);
      });
      addEventListener("pagehide", rememberPlace);
    }
  }
}
