const STEP_MS = 700;

const byId = (id) => document.getElementById(id);
const { parts, frames, others } = JSON.parse(byId("frames").textContent);
const cursors = [...document.querySelectorAll(".cursor")];
const notes = [...document.querySelectorAll("#notes p")];
const links = [...document.querySelectorAll("[data-go]")];
const mistakes = Object.keys(others).map(Number);
const last = frames.length - 1;

let shown = 0;
let timer = null;

const span = (cursor) => [Number(cursor.dataset.left), cursor.dataset.right - cursor.dataset.left];

function comment(instead) {
  notes.forEach((note, move) => (note.hidden = move !== shown));
  for (const link of links) link.classList.toggle("current", Number(link.dataset.go) === shown);
  byId("notes").classList.toggle("mistake", shown in others);
  byId("instead").hidden = !(shown in others);
  byId("instead").ariaPressed = instead;
}

function show(move, instead = false) {
  shown = Math.min(Math.max(Math.round(move) || 0, 0), last);
  // The package drew these, and escaped the names in them.
  byId("picture").innerHTML = (instead ? others : frames)[shown].map((part) => parts[part]).join("<");
  byId("slider").value = byId("moves").selectedIndex = shown;
  for (const cursor of cursors) {
    const [left, width] = span(cursor);
    cursor.setAttribute("x", left + (width * shown) / Math.max(last, 1));
  }
  if (notes.length) comment(instead);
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

function go(move, instead) {
  pause();
  show(move, instead);
}

byId("back").onclick = () => go(shown - 1);
byId("next").onclick = () => go(shown + 1);
byId("play").onclick = () => (timer === null ? play() : pause());
byId("slider").oninput = ({ target }) => go(target.valueAsNumber);
byId("moves").onchange = ({ target }) => go(target.selectedIndex);

if (mistakes.length) {
  byId("instead").onclick = ({ target }) => go(shown, target.ariaPressed !== "true");
  byId("mistake").onclick = () => go(mistakes.find((move) => move > shown) ?? mistakes[0]);
}

for (const link of links) {
  link.onclick = (event) => {
    event.stopPropagation();
    go(Number(link.dataset.go));
    byId("picture").scrollIntoView({ block: "nearest" });
  };
}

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
