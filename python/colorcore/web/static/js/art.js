// The pieces. The package draws them; this is the only place where markup enters the page.
import { get } from "./api.js";
import { svg } from "./dom.js";

const sprites = await get("art");

export const colors = sprites.colors;

export function drawing(markup, attributes = {}) {
  const group = svg("g", attributes);
  group.innerHTML = markup;
  return group;
}

// The tile of a placement such as RGB@0,1/5, its turn, and where its middle is drawn.
export function pose(placement) {
  const [tile, q, r, turn] = placement.split(/[@,/]/);
  const [x, y] = [0, 1].map((i) => q * sprites.axes[0][i] + r * sprites.axes[1][i] + sprites.corners[turn][i]);
  return { tile, turn: Number(turn), x, y };
}

export const piece = (tile, turn) => drawing(sprites.tiles[tile][turn], { class: "piece" });
export const rim = (turn, kind = "") => svg("path", { d: sprites.outlines[turn], class: `rim ${kind}` });

function icon(kind, viewBox, content, label) {
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return svg("svg", { class: kind, viewBox, ...role }, content);
}

const colorName = (letter) => colors.find((color) => color.letter === letter).name;

export const tileWords = (tile) => `${[...tile].map(colorName).join(", ")} tile`;
export const cardWords = ([larger, , smaller, , scored]) =>
  `if ${colorName(larger)} is larger than ${colorName(smaller)}, score ${colorName(scored)}`;

const CARD = "-30 -42 60 84";

export const tileIcon = (tile, turn = 0) => icon("tile", "-61 -61 122 122", piece(tile, turn), tileWords(tile));
export const cardIcon = (card) => icon("card", CARD, drawing(sprites.cards[card]), cardWords(card));
export const backIcon = () => icon("card", CARD, drawing(sprites.back));
export const colorIcon = (color) => icon("chip", "-16 -16 32 32", drawing(color.chip), color.name);
