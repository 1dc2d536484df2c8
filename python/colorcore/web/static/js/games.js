// The host's list of stored games.
import { byId, html } from "./dom.js";
import { asHost } from "./host.js";
import { report } from "./notice.js";

const dialog = byId("games");
const list = byId("game-rows");
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

function deleteButton(key) {
  const button = html("button", {}, "Delete");
  button.onblur = () => {
    button.textContent = "Delete";
    button.className = "";
  };
  button.onclick = async ({ detail }) => {
    if (!button.className || detail > 1) {
      button.textContent = "For good?";
      button.className = "danger";
      return;
    }
    await asHost(`games/${encodeURIComponent(key)}`, "DELETE").then(() => button.closest("li").remove(), report);
  };
  return button;
}

function row({ key, changed, seats, moves, isOver }) {
  const players = seats?.map(({ name, score }) => html("span", {}, html("bdi", {}, name), " ", html("b", {}, String(score))));
  const state = !seats ? "cannot be read" : isOver ? "finished" : `move ${moves + 1}`;
  const words = [html("p", {}, ...(players ?? ["A damaged game"])), html("small", {}, `${state} · ${TIME.format(1000 * changed || 0)}`)];
  const game = seats ? html("a", { href: `#${key}` }, ...words) : html("div", {}, ...words);
  game.onclick = () => seats && [dialog, byId("setup")].forEach((open) => open.close());
  return html("li", {}, game, deleteButton(key));
}

export async function showMoreGames() {
  try {
    const { games, hasMore } = await asHost(`games?skip=${list.children.length}`);
    list.append(...games.map(row));
    byId("more-games").hidden = !hasMore;
  } catch (error) {
    report(error);
  }
}

export function showGames() {
  list.replaceChildren();
  dialog.querySelector(".problem").textContent = "";
  dialog.showModal();
  showMoreGames();
}
