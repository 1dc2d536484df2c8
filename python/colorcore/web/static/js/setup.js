// The dialog that seats the players for a new game.
import { byId, html } from "./dom.js";
import { about } from "./host.js";
import { deal, table } from "./session.js";

const PEOPLE = { person: "Person", guest: "Guest" };
const USUAL = ["person", "medium", "", ""];

const dialog = byId("setup");
let rows = [];

const option = (value, label) => html("option", { value }, label);
const hasGuests = () => rows.some(({ kind }) => kind.value === "guest");

export const botOptions = () => about.bots.map(({ kind, title }) => option(kind, title));

function row(usual, place) {
  const people = Object.entries(usual ? PEOPLE : { "": "Empty", ...PEOPLE }).map((pair) => option(...pair));
  const kind = html("select", { "aria-label": `Seat ${place + 1}` }, ...people, ...botOptions());
  const name = html("input", { "aria-label": `Name for seat ${place + 1}`, placeholder: "Name", maxlength: 24 });
  kind.value = usual;
  byId("seat-rows").append(html("div", {}, String(place + 1), kind, name));
  return { kind, name };
}

function adjust() {
  for (const { kind, name } of rows) name.disabled = !kind.value;
  byId("with-hints").closest("label").hidden = !hasGuests();
}

export function offerNewGame() {
  if (!rows.length) rows = USUAL.map(row);
  adjust();
  dialog.querySelector(".problem").textContent = "";
  dialog.querySelector("[data-close]").hidden = !table;
  dialog.showModal();
}

dialog.onchange = adjust;

dialog.querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  const taken = rows.filter(({ kind }) => kind.value);
  deal({
    kinds: taken.map(({ kind }) => kind.value),
    names: taken.map(({ name }) => name.value),
    removal: byId("removal").value,
    hints: !hasGuests() || byId("with-hints").checked,
  });
};
