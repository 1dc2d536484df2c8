// The review of a finished game. It is a page of its own, which the server makes.
import { download } from "./api.js";
import { byId } from "./dom.js";
import { report } from "./notice.js";
import { table } from "./session.js";

const dialog = byId("review");

export async function showReview() {
  const path = `tables/${table.key}/review`;
  // A new frame each time, since loading another page into one adds to the browser's history.
  const frame = dialog.querySelector("iframe").cloneNode();
  frame.removeAttribute("src");
  frame.hidden = true;
  dialog.querySelector("iframe").replaceWith(frame);
  dialog.querySelector(".problem").textContent = "";
  dialog.showModal();
  try {
    // A frame could not say why it was refused. The server keeps the page for the second request.
    await download(path);
    frame.onload = () => frame.focus();
    Object.assign(frame, { src: `api/${path}`, hidden: false });
  } catch (error) {
    report(error);
  }
}
