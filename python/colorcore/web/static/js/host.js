// What the server offers, and the host's key, which the link that it printed brings along.
import { get } from "./api.js";
import { recall, remember } from "./storage.js";

let key = recall("localStorage", "host");

// The bots, whether this is the host's browser, and the server's address for other computers.
export const about = {};

export const asHost = (path, method = "GET") => get(path, { method, headers: { Authorization: `Bearer ${key}` } });

// Takes the key out of the address, where it might be copied along with a game's.
export async function loadAbout() {
  const given = location.hash.match(/[#&]host=([\w-]+)$/);
  if (given) {
    key = given[1];
    history.replaceState(null, "", location.pathname + location.hash.slice(0, given.index));
  }
  if (given || !about.bots) Object.assign(about, await asHost("about"));
  if (about.isHost) remember("localStorage", "host", key);
  document.body.classList.toggle("host", about.isHost);
}
