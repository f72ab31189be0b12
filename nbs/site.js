// What the pages of the site do in the browser. styles.scss has the matching rules.

/** Call `update` now, and whenever the size of `element` changes. */
function onResize(element, update) {
  new ResizeObserver(update).observe(element);
}

function create(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/** Let a table scroll inside the column, and say so while it is too wide. */
function scrollTable(table) {
  const hint = create("div", "scroll-hint", "Scroll sideways for more columns →");
  const frame = create("div", "table-frame");
  table.before(hint, frame);
  frame.append(table);
  // Below a cell that spans rows, a row's first cell is not in the first column.
  for (const cell of table.querySelectorAll("tr > :first-child:not([colspan])")) {
    cell.classList.toggle("names-row", cell.offsetLeft === 0);
  }
  const update = () => {
    const wide = frame.scrollWidth > frame.clientWidth + 1;
    hint.hidden = !wide;
    frame.classList.toggle("scrolls", wide);
    frame.tabIndex = wide ? 0 : -1;
  };
  onResize(frame, update);
  onResize(table, update);
}

/**
 * Offer a figure that had to shrink at its full size, to be scrolled.
 * Quarto's lightbox would fit it to the screen, which on a phone is no larger.
 */
function enlargeFigure(image) {
  const frame = image.parentElement;
  const button = create("button", "enlarge", "Enlarge");
  frame.classList.add("figure-frame");
  frame.after(button);
  button.onclick = image.onclick = () => {
    if (button.hidden) return;
    button.textContent = frame.classList.toggle("enlarged") ? "Fit to page" : "Enlarge";
  };
  onResize(frame, () => {
    button.hidden = frame.clientWidth > 0.9 * image.getAttribute("width");
  });
}

/** Show the frame that the sliders choose; tools/frames.py draws them all ahead. */
function connectSliders(sliders) {
  const frames = JSON.parse(sliders.querySelector("script").textContent);
  const image = sliders.previousElementSibling.querySelector("img");
  const show = () => {
    let index = 0;
    for (const input of sliders.querySelectorAll("input")) {
      const labels = JSON.parse(input.dataset.labels);
      input.nextElementSibling.value = input.ariaValueText = labels[input.value];
      index = index * labels.length + input.valueAsNumber;
    }
    image.src = frames[index];
  };
  image.parentElement.before(sliders);
  sliders.oninput = show;
  show();
}

/** Follow a link to `#source-Class.method`: open its fold, and go to its line. */
function showDefinition() {
  if (!location.hash.startsWith("#source-")) return;
  const cell = document.getElementById(location.hash.slice(1))?.parentElement
    .nextElementSibling;
  if (!cell) return;
  cell.querySelector("details").open = true;
  let lines = [...cell.querySelectorAll("pre code > span")];
  for (const name of location.hash.slice("#source-".length).split(".")) {
    const start = new RegExp(`^\\s*(def|class) ${name}\\b`);
    lines = lines.slice(lines.findIndex((line) => start.test(line.textContent)));
  }
  lines[0].classList.add("sought");
  lines[0].scrollIntoView({ block: "center", behavior: "instant" });
}

document.querySelectorAll("main table").forEach(scrollTable);
document.querySelectorAll("main .sliders").forEach(connectSliders);
document.querySelectorAll("main figure img").forEach(enlargeFigure);
addEventListener("load", showDefinition);
addEventListener("hashchange", showDefinition);
