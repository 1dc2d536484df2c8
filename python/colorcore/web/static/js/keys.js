// The keyboard.
import * as aiming from "./aim.js";
import * as camera from "./camera.js";
import { byId } from "./dom.js";
import { table } from "./session.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const BUTTONS = { u: "undo", h: "hint", "?": "show-rules", f: "fit", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out" };
const PAN_PIXELS = 60;

// Changes the aim, and leaves the keyboard where Enter plays it.
function onField(change) {
  change();
  byId("field").focus();
  if (aiming.aim.choice) camera.bringIntoView(aiming.aim.choice);
}

function nextCard() {
  const cards = [...byId("cards").children];
  aiming.clear();
  cards[(cards.indexOf(document.activeElement) + 1) % cards.length]?.focus();
}

function actionFor({ key: name, shiftKey, target }, confirm) {
  const key = name.toLowerCase();
  if (key in BUTTONS) return () => byId(BUTTONS[key]).hidden || byId(BUTTONS[key]).click();
  if (!table) return null;
  if (key in ARROWS && !target.closest("#log")) {
    const [right, down] = ARROWS[key];
    if (shiftKey) return () => camera.pan(-PAN_PIXELS * right, -PAN_PIXELS * down);
    return () => onField(() => aiming.step(right, down));
  }
  if (key === "enter" || key === " ") return target.closest("button") ? null : confirm;
  return {
    1: () => onField(() => aiming.pick(0)),
    2: () => onField(() => aiming.pick(1)),
    r: () => onField(() => aiming.turn(shiftKey ? -1 : 1)),
    n: () => onField(() => aiming.cycle(1)),
    p: () => onField(() => aiming.cycle(-1)),
    c: nextCard,
    escape: aiming.clear,
  }[key];
}

export function listen(confirm) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open], select:focus")) return;
    // A held Enter must not go on to play a card, or to show the next player's.
    if (event.key === "Enter" && event.repeat) return event.preventDefault();
    const action = actionFor(event, confirm);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
