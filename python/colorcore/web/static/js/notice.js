// One line over the field, for reasons, hints and errors.
import { byId, setText } from "./dom.js";

const FLASH_MS = 6000;

let standing = "";
let timer = null;

const sentence = (text) => text && text[0].toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");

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

export function report(error) {
  const problem = document.querySelector("dialog[open] .problem");
  if (problem) problem.textContent = sentence(error.message);
  else flash(error.message);
}
