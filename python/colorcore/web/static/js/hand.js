// The tiles and cards of the player at the screen.
import { aim, heldTiles, pick, turn } from "./aim.js";
import { cardIcon, cardWords, tileIcon } from "./art.js";
import { byId, html, refill } from "./dom.js";
import { flash } from "./notice.js";
import { play } from "./session.js";

function tileButton(tile, slot, canAct) {
  const isPicked = canAct && slot === aim.slot;
  const button = html("button", { "aria-pressed": isPicked }, tileIcon(tile, aim.turn));
  button.disabled = !canAct;
  button.onclick = () => (isPicked ? turn(1) : pick(slot));
  return button;
}

function cardButton({ card, refusal }) {
  const attributes = { "aria-disabled": Boolean(refusal), title: cardWords(card), "data-card": card };
  const button = html("button", attributes, cardIcon(card), html("span", { class: "worth" }));
  button.onclick = (event) => {
    if (refusal) flash(`this card ${refusal}`);
    else if (event.detail <= 1) play(card);
  };
  return button;
}

export function drawCards(table) {
  byId("cards").replaceChildren(...table.hand.map(cardButton));
  byId("tray").hidden = table.phase === "over" || (table.guest === null && table.seats.every((seat) => seat.kind !== "person"));
}

// Before the first action of a turn, cards show what they would score after the chosen move.
function drawWorth(table) {
  const after = table.actionsLeft === 2 ? table.outcomes[aim.choice?.outcome] : null;
  table.hand.forEach(({ card, points, refusal }, place) => {
    const button = byId("cards").children[place];
    const worth = (after ? after.points[card] : points) ?? null;
    button.className = worth === null ? "unmet" : refusal ? "waiting" : "playable";
    button.classList.toggle("hinted", card === aim.hint);
    button.lastChild.textContent = worth === null ? "unmet" : `+${worth}`;
  });
}

export function drawHand(table) {
  const canAct = table.choices.length > 0;
  const isBuilding = table.phase === "build";
  refill(byId("held"), heldTiles().map((tile, slot) => tileButton(tile, slot, canAct)));
  byId("actions").hidden = table.viewer === null;
  byId("turn").hidden = !isBuilding;
  byId("turn").disabled = !canAct;
  byId("confirm").textContent = isBuilding ? "Lay" : "Remove";
  byId("confirm").disabled = !aim.choice || Boolean(aim.choice.refusal);
  drawWorth(table);
}
