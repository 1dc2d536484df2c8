// One line over the field, for reasons, hints and errors.
import { byId, setText } from "./dom.js";

const FLASH_MS = 6000;

let standing = "";
let timer = null;

export const sentence = (text) => text && text[0].toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");

// Shows a message for a while, over any standing one.
export function flash(text) {
  clearTimeout(timer);
  setText(byId("notice"), sentence(text));
  timer = setTimeout(dismiss, FLASH_MS);
}

export function dismiss() {
  clearTimeout(timer);
  timer = null;
  setText(byId("notice"), sentence(standing));
}

// Shows a message until another takes its place.
export function stand(text) {
  const isNew = text && text !== standing;
  standing = text;
  if (isNew || timer === null) dismiss();
}

// Says what has broken the connection, until it stands again.
export function showConnection(error) {
  const words = error?.status ? error.message : "no connection; trying again…";
  setText(byId("connection"), error ? sentence(words) : "");
}

export function report(error) {
  const problem = [...document.querySelectorAll("dialog[open] .problem")].at(-1);
  if (problem) problem.textContent = sentence(error.message);
  else flash(error.message);
}
