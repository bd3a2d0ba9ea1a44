// A tap on a picture, or Enter, shows it larger.
{
  const dialog = Object.assign(document.createElement("dialog"), { className: "enlarged" });
  dialog.setAttribute("aria-label", "Enlarged picture");
  dialog.innerHTML = `<button type="button">Close</button>
    <div tabindex="0" role="group" aria-label="The picture, which the arrow keys move"></div>`;
  const frame = dialog.querySelector("div");
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // the theme turns the page with the arrows
    if (event.key !== "Enter") return;
    event.preventDefault();
    dialog.close();
  });
  document.body.append(dialog);

  // `across` and `down` say which point of the picture, in shares of it, to put in the middle.
  function enlarge(picture, across, down) {
    const { width, height } = picture.getBoundingClientRect();
    const fitting = Math.min(innerWidth / width, innerHeight / height) * 0.97;
    const scale = fitting > 1.25 ? fitting : 2;
    const larger = Object.assign(new Image(), { src: picture.currentSrc || picture.src, alt: picture.alt });
    Object.assign(larger.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    frame.replaceChildren(larger);
    dialog.showModal();
    frame.focus();
    frame.scrollTo(across * width * scale - frame.clientWidth / 2, down * height * scale - frame.clientHeight / 2);
  }

  for (const picture of document.querySelectorAll("article img:not(a img)")) {
    picture.tabIndex = 0;
    if (!picture.alt) picture.setAttribute("aria-label", "Picture");
    picture.setAttribute("role", "button");
    picture.setAttribute("aria-haspopup", "dialog");
    picture.title = "Enlarge";
    picture.addEventListener("click", ({ offsetX, offsetY }) => {
      enlarge(picture, offsetX / picture.width, offsetY / picture.height);
    });
    picture.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      enlarge(picture, 0, 0);
    });
  }
}
