const STEP_MS = 700;

const byId = (id) => document.getElementById(id);
const { parts, frames } = JSON.parse(byId("frames").textContent);
const cursors = [...document.querySelectorAll(".cursor")];
const last = frames.length - 1;

let shown = 0;
let timer = null;

const span = (cursor) => [Number(cursor.dataset.left), cursor.dataset.right - cursor.dataset.left];

function show(move) {
  shown = Math.min(Math.max(Math.round(move) || 0, 0), last);
  // The package drew these, and escaped the names in them.
  byId("picture").innerHTML = frames[shown].map((part) => parts[part]).join("<");
  byId("slider").value = byId("moves").selectedIndex = shown;
  for (const cursor of cursors) {
    const [left, width] = span(cursor);
    cursor.setAttribute("x", left + (width * shown) / Math.max(last, 1));
  }
  if (shown === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  timer = setInterval(() => show(shown + 1), STEP_MS);
  byId("play").textContent = "Pause";
  show(shown === last ? 0 : shown + 1);
}

function go(move) {
  pause();
  show(move);
}

byId("back").onclick = () => go(shown - 1);
byId("next").onclick = () => go(shown + 1);
byId("play").onclick = () => (timer === null ? play() : pause());
byId("slider").oninput = ({ target }) => go(target.valueAsNumber);
byId("moves").onchange = ({ target }) => go(target.selectedIndex);

for (const cursor of cursors) {
  const chart = cursor.ownerSVGElement;
  chart.onclick = ({ clientX, clientY }) => {
    const { x } = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse());
    const [left, width] = span(cursor);
    go(((x - left) / width) * last);
  };
}

document.onkeydown = (event) => {
  const move = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[event.key];
  if (move === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(move);
};

show(0);
