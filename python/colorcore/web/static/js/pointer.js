// The mouse and fingers on the field.
import * as aiming from "./aim.js";
import * as camera from "./camera.js";
import { byId } from "./dom.js";
import { table } from "./session.js";

// In pixels: how far a press may stray and still be a tap.
const SLOP = 7;
// In the field's units, from a tile's middle: the tile itself, and how far a spot attracts.
const ON_TILE = 56;
const SNAP = 120;

const frame = byId("field");
const pressed = new Map();
let gesture = { kind: "none" };

const at = (event) => ({ x: event.clientX, y: event.clientY });
const isOnChoice = (point) => aiming.aim.choice && aiming.distance(aiming.aim.choice, camera.toField(point)) < ON_TILE;

function aimAt(point) {
  if (table) aiming.pointAt(camera.toField(point), table.phase === "build" ? SNAP : ON_TILE);
}

function press(event) {
  if (event.button !== 0) return;
  frame.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, at(event));
  gesture = { kind: pressed.size > 1 ? "pinch" : "tap", start: at(event), isMouse: event.pointerType === "mouse" };
}

function pinch(from, to, other) {
  const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
  camera.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
  camera.zoom(aiming.distance(to, other) / Math.max(aiming.distance(from, other), 1), middle);
}

function move(event) {
  const from = pressed.get(event.pointerId);
  const to = at(event);
  if (!from) return event.pointerType === "mouse" && aimAt(to);
  if (gesture.kind === "tap") {
    if (aiming.distance(gesture.start, to) <= SLOP) return;
    gesture.kind = !gesture.isMouse && isOnChoice(gesture.start) && table.phase === "build" ? "carry" : "pan";
  }
  pressed.set(event.pointerId, to);
  const other = [...pressed.values()].find((point) => point !== to);
  if (other) pinch(from, to, other);
  else if (gesture.kind === "carry") aiming.pointAt(camera.toField(to));
  else camera.pan(to.x - from.x, to.y - from.y);
}

// A mouse has already seen what its click will do. A finger tries first, and confirms with a second tap.
function tap(event, confirm) {
  if (gesture.kind !== "tap" || (gesture.isMouse && event.detail > 1)) return;
  const before = aiming.aim.choice;
  aimAt(at(event));
  if (before && aiming.aim.choice === before && (gesture.isMouse || isOnChoice(at(event)))) confirm();
}

function scroll(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  camera.zoom(Math.exp(-pixels / 600), at(event));
}

export function listen(confirm) {
  frame.addEventListener("pointerdown", press);
  frame.addEventListener("pointermove", move);
  for (const type of ["pointerup", "pointercancel"]) {
    frame.addEventListener(type, (event) => pressed.delete(event.pointerId));
  }
  frame.addEventListener("click", (event) => tap(event, confirm));
  frame.addEventListener("wheel", scroll, { passive: false });
  frame.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (table) aiming.turn(1);
  });
}
