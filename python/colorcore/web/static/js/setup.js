// The dialog that seats the players for a new game.
import { byId, html } from "./dom.js";
import { deal, table } from "./session.js";

const KINDS = { person: "Person", easy: "Easy bot", medium: "Medium bot", hard: "Hard bot" };
const USUAL = ["person", "medium", "", ""];

const dialog = byId("setup");

const rows = USUAL.map((usual, place) => {
  const options = Object.entries(usual ? KINDS : { "": "Empty", ...KINDS });
  const kind = html(
    "select",
    { "aria-label": `Seat ${place + 1}` },
    ...options.map(([value, label]) => html("option", { value }, label)),
  );
  const name = html("input", { "aria-label": `Name for seat ${place + 1}`, placeholder: "Name", maxlength: 24 });
  kind.value = usual;
  kind.onchange = () => (name.disabled = !kind.value);
  kind.onchange();
  byId("seat-rows").append(html("div", {}, String(place + 1), kind, name));
  return { kind, name };
});

export function offerNewGame() {
  dialog.querySelector(".problem").textContent = "";
  dialog.querySelector("[data-close]").hidden = !table;
  dialog.showModal();
}

dialog.querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  const taken = rows.filter(({ kind }) => kind.value);
  deal({
    kinds: taken.map(({ kind }) => kind.value),
    names: taken.map(({ name }) => name.value),
    removal: byId("removal").value,
  });
};
