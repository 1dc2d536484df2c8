// In words: what to do now, what has just happened, and who has won.
import { cardWords } from "./art.js";
import { byId, html, setText } from "./dom.js";
import { dismiss, flash } from "./notice.js";

// Keeps a name in a right-to-left script from reordering its sentence.
export const nameOf = (table, seat) => `\u2068${table.seats[seat].name}\u2069`;
export const listed = (names) => new Intl.ListFormat("en").format(names);

function verdict(table) {
  const names = table.winners.map((seat) => nameOf(table, seat));
  return `${listed(names)} ${names.length > 1 ? "share the win" : "wins"}`;
}

function prompt(table) {
  const name = nameOf(table, table.current);
  if (table.phase === "over") return verdict(table);
  if (table.botError) return `${name} has not moved`;
  if (table.botToMove) return `${name} is thinking…`;
  if (table.awaitsReveal) return `${name} is next`;
  if (table.viewer !== table.current) return `Waiting for ${name}`;
  const verb = table.phase === "build" ? "lay" : "remove";
  const isShared = table.guest === null && table.seats.filter((seat) => seat.kind === "person").length > 1;
  const who = isShared ? name : "Your turn";
  if (table.hand.some((card) => !card.refusal)) return `${who}: ${verb} a tile or play a card`;
  return `${who}: ${verb} ${table.actionsLeft === 2 ? "a" : "another"} tile`;
}

function progress(table) {
  if (table.phase === "over") return "";
  const stock = table.phase === "build" ? `Build · ${table.bag} in the bag` : `Dismantle · ${table.field.tiles.length} left`;
  return `${stock} · action ${3 - table.actionsLeft} of 2`;
}

function announce(table, before) {
  if (table.revision === before?.revision) {
    if (before.undoRequest && !table.undoRequest) flash("nothing is taken back");
    return;
  }
  const step = before && table.log.length > before.log.length ? table.log.at(-1) : null;
  if (step && before.phase === "build" && table.phase === "dismantle") {
    flash("the field is built. Everyone has drawn more cards; now take it apart");
  } else if (step?.card) {
    flash(`${nameOf(table, step.seat)} scored ${step.points}: ${cardWords(step.card)}`);
  } else {
    dismiss();
  }
}

function drawResult(table) {
  const result = byId("result");
  result.hidden = table.phase !== "over";
  if (result.hidden) return;
  const best = Math.max(1, ...table.seats.map((seat) => seat.score));
  const columns = table.seats.map(({ name, score }, seat) => {
    const kind = table.winners.includes(seat) ? "winner" : "";
    const column = html("li", { class: kind }, html("b", {}, String(score)), html("bdi", {}, name));
    column.style.setProperty("--share", score / best);
    return column;
  });
  result.querySelector("h2").textContent = verdict(table);
  result.querySelector("ol").replaceChildren(...columns);
}

export function drawStatus(table, before) {
  setText(byId("prompt"), prompt(table));
  setText(byId("phase"), progress(table));
  document.title = `${table.choices.length || table.awaitsReveal ? "Your turn · " : ""}Campos · colorcore`;
  announce(table, before);
  drawResult(table);
}
