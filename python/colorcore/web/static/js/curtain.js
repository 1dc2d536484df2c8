// What stands in for the hand while people who share a screen change places.
import { byId, html } from "./dom.js";

// The click that ended a turn must not go on to show the next player's cards.
const ARMING_MS = 500;

let timer = null;

export function drawCurtain(table) {
  const curtain = byId("curtain");
  const button = byId("reveal");
  const name = () => html("bdi", {}, table.seats[table.current].name);
  clearTimeout(timer);
  curtain.hidden = !table.awaitsReveal;
  button.disabled = true;
  if (curtain.hidden) return;
  curtain.querySelector("p").replaceChildren("Pass the screen to ", name(), ".");
  button.replaceChildren("Show the cards of ", name());
  timer = setTimeout(() => {
    button.disabled = false;
    button.focus();
  }, ARMING_MS);
}
