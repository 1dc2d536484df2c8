// The players, with their scores and what all can see of their hands.
import { backIcon, tileIcon } from "./art.js";
import { byId, html } from "./dom.js";

function seatNode(seat, isMarked, isOwn, gain) {
  return html(
    "li",
    { "aria-current": isMarked },
    html("bdi", { class: isOwn ? "name own" : "name" }, seat.name),
    html("b", { class: "score" }, String(seat.score)),
    html("span", { class: "unseen" }, " points"),
    html(
      "span",
      { class: "holds" },
      ...seat.tiles.map((tile) => tileIcon(tile)),
      backIcon(),
      `×${seat.cardCount}`,
      html("span", { class: "unseen" }, " cards"),
    ),
    gain > 0 ? html("b", { class: "gain", "aria-hidden": true }, `+${gain}`) : "",
  );
}

export function drawSeats(table, before) {
  const marked = table.winners.length ? table.winners : [table.current];
  const gain = (seat, place) => seat.score - (before ?? table).seats[place].score;
  // Among several screens, nothing else says whose this one is.
  const own = table.seats.some((seat) => seat.kind === "guest") ? table.viewer : null;
  byId("seats").replaceChildren(
    ...table.seats.map((seat, place) => seatNode(seat, marked.includes(place), place === own, gain(seat, place))),
  );
}
