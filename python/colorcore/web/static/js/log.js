// The moves so far, the latest first.
import { cardIcon, tileIcon } from "./art.js";
import { byId, html } from "./dom.js";

function entry({ seat, move, verb, tile, card, points }, seats) {
  const what = card ? [html("b", {}, `+${points}`), cardIcon(card)] : [tileIcon(tile)];
  return html("li", { title: move }, html("bdi", {}, seats[seat].name), html("span", {}, verb), ...what);
}

export function drawLog(table) {
  const entries = table.log.map((step) => entry(step, table.seats));
  byId("log").querySelector("ol").replaceChildren(...entries.reverse());
}
