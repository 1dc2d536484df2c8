// What waits for an answer: a request to undo, or a bot that has failed.
import { byId, html } from "./dom.js";
import { sentence } from "./notice.js";
import { answer, replaceBot, retry } from "./session.js";
import { botOptions } from "./setup.js";
import { listed, nameOf } from "./status.js";

function button(label, action, kind = "") {
  return Object.assign(html("button", { class: kind }, label), { onclick: action });
}

// Those who sit at a screen: a guest, or else the people at the table's own.
function people(table, screen) {
  const seats = screen === null ? table.seats.flatMap(({ kind }, seat) => (kind === "person" ? [seat] : [])) : [screen];
  return seats.map((seat) => nameOf(table, seat));
}

function aboutUndo(table) {
  const { asker, keep, awaited } = table.undoRequest;
  const count = table.log.length - keep;
  const moves = count === 1 ? "the last move" : `the last ${count} moves`;
  if (awaited.includes(table.guest)) {
    const words = `${nameOf(table, table.log[keep].seat)} asks to take back ${moves}.`;
    return [words, button("Refuse", () => answer(false)), button("Agree", () => answer(true), "primary")];
  }
  const words = `Waiting for ${listed(awaited.flatMap((screen) => people(table, screen)))} to agree to take back ${moves}.`;
  return asker === table.guest ? [words, button("Never mind", () => answer(false))] : [words];
}

function aboutBot(table) {
  const other = html("select", { "aria-label": "Replace the bot" }, html("option", {}, "Replace it…"), ...botOptions());
  other.onchange = () => replaceBot(other.value);
  other.hidden = table.guest !== null;
  return [`${sentence(table.botError)} The game is kept.`, other, button("Try again", retry, "primary")];
}

export function drawQuestion(table) {
  const [words, ...answers] = table.undoRequest ? aboutUndo(table) : table.botError ? aboutBot(table) : [];
  byId("question").replaceChildren(...(words ? [html("p", {}, words), ...answers] : []));
}
