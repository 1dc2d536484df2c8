// The guests' links, ready to copy.
import { byId, html } from "./dom.js";
import { about } from "./host.js";
import { table } from "./session.js";
import { recall, remember } from "./storage.js";

const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

async function copy(field, button) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Only a page on this computer, or an encrypted one, has a clipboard of its own.
    if (!document.execCommand("copy")) return;
  }
  for (const other of byId("link-rows").querySelectorAll("button")) other.textContent = "Copy";
  button.textContent = "Copied";
}

function row({ seat, key }) {
  const { name } = table.seats[seat];
  const home = (isLocal && about.address) || location.origin + location.pathname;
  const field = html("input", { readonly: "", value: `${home}#${key}`, "aria-label": `The link for ${name}` });
  const button = html("button", { "aria-label": `Copy the link for ${name}` }, "Copy");
  field.onfocus = () => field.select();
  button.onclick = () => copy(field, button);
  return html("li", {}, html("bdi", {}, name), field, button);
}

export function showLinks() {
  byId("link-rows").replaceChildren(...table.links.map(row));
  byId("only-here").hidden = !isLocal || Boolean(about.address);
  byId("links").showModal();
}

// Once, when a game with guests begins.
export function offerLinks() {
  if (!table.links.length || table.revision || recall("sessionStorage", "linked") === table.key) return;
  remember("sessionStorage", "linked", table.key);
  showLinks();
}
