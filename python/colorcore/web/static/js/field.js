// Drawing the field, the spots, and the tile that is about to be laid or removed.
import { aim, candidates } from "./aim.js";
import { drawing, piece, rim } from "./art.js";
import * as camera from "./camera.js";
import { byId, svg } from "./dom.js";

// Room around the field, for a tile to be laid or just for air.
const MARGINS = { build: 80, dismantle: 24, over: 24 };

const spot = ({ x, y }) => `${x} ${y}`;
const placed = (lying, ...children) => svg("g", { transform: `translate(${spot(lying)})` }, ...children);
const missingFrom = (others, tiles) => tiles.filter((tile) => !others.some((other) => spot(other) === spot(tile)));

function tileNode(tile, motion) {
  return placed(tile, svg("g", { class: motion }, piece(tile.tile, tile.turn), drawing(tile.beads), rim(tile.turn)));
}

export function drawField(table, before) {
  const { tiles, last, bounds } = table.field;
  const earlier = before?.field.tiles ?? tiles;
  const arrived = missingFrom(earlier, tiles);
  const left = missingFrom(tiles, earlier);
  const removals = table.phase === "dismantle" ? table.choices : [];
  const nodes = tiles.map((tile) => {
    const node = tileNode(tile, arrived.includes(tile) ? "arriving" : "");
    const removal = removals.find((choice) => spot(choice) === spot(tile));
    if (removal) node.classList.add(removal.refusal ? "stuck" : "free");
    return node;
  });
  byId("tiles").replaceChildren(...nodes);
  byId("last").replaceChildren(drawing(last), ...left.map((tile) => tileNode(tile, "leaving")));
  camera.follow(bounds, MARGINS[table.phase], !before);
  arrived.forEach(camera.bringIntoView);
}

function marker(table, choice) {
  if (!choice) return [];
  if (table.phase === "build") return [placed(choice, piece(choice.tile, choice.turn), rim(choice.turn))];
  return [placed(choice, rim(choice.turn, choice.refusal ? "refused" : "taking"))];
}

export function drawAim(table) {
  const spots = table.phase === "build" ? candidates() : [];
  byId("spots").replaceChildren(...spots.map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 4.5 })));
  byId("ghost").replaceChildren(...marker(table, aim.choice));
  byId("hinted").replaceChildren(...marker(table, table.choices.find((choice) => choice.move === aim.hint)));
  byId("field").className = !aim.choice ? "" : aim.choice.refusal ? "refused" : "aimed";
}
