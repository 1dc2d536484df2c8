// Which part of the field is on the screen. It follows the field until the player moves it.
import { byId } from "./dom.js";

const LEAST = 0.08;
const MOST = 3;
const MOST_FITTED = 1.35;

const frame = byId("field");
const world = byId("world");

// The point of the field at the middle of the frame.
const view = { x: 0, y: 0, scale: 1 };
let wanted = { x: 0, y: 0, width: 1, height: 1 };
let steered = false;

function apply(glide) {
  const x = frame.clientWidth / 2 - view.x * view.scale;
  const y = frame.clientHeight / 2 - view.y * view.scale;
  world.classList.toggle("gliding", glide);
  world.style.transform = `translate(${x}px, ${y}px) scale(${view.scale})`;
}

function fittingScale() {
  const scale = Math.min(frame.clientWidth / wanted.width, frame.clientHeight / wanted.height);
  return Math.max(Math.min(scale, MOST_FITTED), 0.01);
}

function isInView({ x, y, width, height }) {
  return (
    (Math.abs(x - view.x) + width / 2) * view.scale <= frame.clientWidth / 2 + 1 &&
    (Math.abs(y - view.y) + height / 2) * view.scale <= frame.clientHeight / 2 + 1
  );
}

export function fit(glide = true) {
  steered = false;
  Object.assign(view, { x: wanted.x, y: wanted.y, scale: fittingScale() });
  apply(glide);
}

// Keeps a box in view, and moves no more often than it must.
export function follow([left, top, width, height], margin, afresh) {
  wanted = { x: left + width / 2, y: top + height / 2, width: width + 2 * margin, height: height + 2 * margin };
  if (afresh) fit(false);
  else if (!steered && (!isInView(wanted) || fittingScale() > 1.2 * view.scale)) fit();
}

// Pans just far enough to show the tile whose middle is at a point.
export function bringIntoView({ x, y }) {
  const within = (centre, target, pixels) => {
    const room = Math.max(pixels / 2 / view.scale - 60, 0);
    return Math.min(Math.max(centre, target - room), target + room);
  };
  if (isInView({ x, y, width: 120, height: 120 })) return;
  view.x = within(view.x, x, frame.clientWidth);
  view.y = within(view.y, y, frame.clientHeight);
  apply(true);
}

// From the window's pixels to the field's coordinates.
export function toField({ x, y }) {
  const box = frame.getBoundingClientRect();
  return {
    x: view.x + (x - box.left - box.width / 2) / view.scale,
    y: view.y + (y - box.top - box.height / 2) / view.scale,
  };
}

export function pan(right, down) {
  steered = true;
  view.x -= right / view.scale;
  view.y -= down / view.scale;
  apply(false);
}

// Zooms around a point of the window, or else the middle.
export function zoom(factor, around) {
  const fixed = around ? toField(around) : { ...view };
  const scale = Math.min(Math.max(view.scale * factor, LEAST), MOST);
  view.x = fixed.x + ((view.x - fixed.x) * view.scale) / scale;
  view.y = fixed.y + ((view.y - fixed.y) * view.scale) / scale;
  view.scale = scale;
  steered = true;
  apply(!around);
}

new ResizeObserver(() => (steered ? apply(false) : fit(false))).observe(frame);
