// What the player is about to do: a tile in hand, its turn, and one of the server's choices.
import { table } from "./session.js";
import { recall, remember } from "./storage.js";

export const aim = { slot: 0, turn: 0, choice: null, hint: null };

// Where the player last pointed. A tile that is turned or swapped stays near it.
let anchor = null;
// The position that the aim is for.
let aimed = null;
let listener = () => {};

export function onAim(callback) {
  listener = callback;
}

export const heldTiles = () => table.seats[table.viewer]?.tiles ?? [];

// The choices that fit the tile in hand as it is turned, or else the tiles of the field.
export function candidates() {
  if (table.phase !== "build") return table.choices;
  const tile = heldTiles()[aim.slot];
  return table.choices.filter((choice) => choice.tile === tile && choice.turn === aim.turn);
}

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function cheapest(choices, cost) {
  return choices.reduce((best, choice) => (!best || cost(choice) < cost(best) ? choice : best), null);
}

const nearest = (point) => cheapest(candidates(), (choice) => distance(choice, point));

function choose(choice, point = choice) {
  anchor = choice && point;
  aim.choice = choice;
  listener();
}

// Snaps to the choice nearest to a point, if one lies within reach.
export function pointAt(point, reach = Infinity) {
  const near = nearest(point);
  const choice = near && distance(near, point) <= reach ? near : null;
  if (choice !== aim.choice) choose(choice, point);
  else anchor = choice && point;
}

export const clear = () => choose(null);

export function pick(slot) {
  if (slot >= heldTiles().length) return;
  aim.slot = slot;
  choose(anchor && nearest(anchor), anchor);
}

export function turn(steps) {
  if (table.phase !== "build") return;
  aim.turn = (aim.turn + steps + 6) % 6;
  pick(aim.slot);
}

// Goes to the next choice in a direction; from none, to the one farthest that way.
export function step(right, down) {
  const from = aim.choice;
  const ahead = (choice) => (choice.x - (from?.x ?? 0)) * right + (choice.y - (from?.y ?? 0)) * down;
  const aside = (choice) => Math.abs((choice.x - from.x) * down - (choice.y - from.y) * right);
  const next = from
    ? cheapest(candidates().filter((choice) => ahead(choice) > 0), (choice) => ahead(choice) + 2 * aside(choice))
    : cheapest(candidates(), (choice) => -ahead(choice));
  if (next) choose(next);
}

// Goes through every choice in reading order, which the arrows cannot promise.
export function cycle(steps) {
  const all = [...candidates()].sort((a, b) => a.y - b.y || a.x - b.x);
  const place = aim.choice ? all.indexOf(aim.choice) + steps : Math.min(steps, 0);
  if (all.length) choose(all.at(place % all.length));
}

function take(move) {
  const choice = table.choices.find((known) => known.move === move) ?? null;
  if (choice && table.phase === "build") {
    aim.slot = heldTiles().indexOf(choice.tile);
    aim.turn = choice.turn;
  }
  choose(choice);
}

export function showHint(move) {
  aim.hint = move;
  take(move);
}

const moment = () => `${table.key} ${table.revision} ${table.viewer}`;

// Starts afresh for a new position, or goes on from before a reload.
export function reset() {
  const kept = aimed === null ? recall("sessionStorage", "aim") : { moment: aimed, aim: { ...aim } };
  aimed = moment();
  Object.assign(aim, { slot: 0, choice: null, hint: null }, kept?.moment === aimed && kept.aim);
  take(aim.choice?.move);
}

export const keep = () => remember("sessionStorage", "aim", { moment: aimed, aim });
