// The table as the server last told it. The address holds its key, so a reload finds it again.
import { get, post } from "./api.js";
import { pose } from "./art.js";
import { report, showConnection } from "./notice.js";
import { follow } from "./stream.js";

// A request that a silent network swallows must not hold back all later ones.
const patience = () => AbortSignal.timeout(30_000);

export let table = null;

let listener = () => {};
let busy = false;

export function onChange(callback) {
  listener = callback;
}

// Adds `choices`, which is all that the player may try with a tile, and where each tile is drawn.
function expand(sent) {
  const placements = sent.outcomes.flatMap(({ moves }, outcome) => moves.map((move) => ({ move, placement: move, outcome })));
  const choices = sent.phase === "build" ? placements : sent.removals;
  for (const each of [...sent.field.tiles, ...choices]) Object.assign(each, pose(each.placement));
  return { ...sent, choices };
}

function accept(sent) {
  const next = expand(sent);
  const before = table?.key === next.key ? table : null;
  if (before && JSON.stringify(before) === JSON.stringify(next)) return;
  table = next;
  history.replaceState(null, "", `#${table.key}`);
  listener(before);
}

function sit(next) {
  accept(next);
  showConnection(null);
  follow(next.key, heard, showConnection);
}

// The stream is in order, but it can lag behind the answer to a move.
function heard(next) {
  if (next.revision >= table.revision) accept(next);
}

const ask = (verb, fields, signal) => post(`tables/${table.key}/${verb}`, { revision: table.revision, ...fields }, signal);

// Takes an answer, unless the stream has told of something newer meanwhile.
async function refresh(answer) {
  const asked = table;
  const next = await answer;
  if (table === asked || (next.key === table.key && next.revision > table.revision)) accept(next);
}

// Runs one request at a time, so that a doubled click is dropped. Says whether it went through.
async function alone(work) {
  if (busy) return false;
  busy = true;
  try {
    await work();
    return true;
  } catch (error) {
    if (error.status === 409) await refresh(get(`tables/${table.key}`, { signal: patience() })).catch(() => {});
    report(error);
    return false;
  } finally {
    busy = false;
  }
}

const change = (verb, fields) => alone(() => refresh(ask(verb, fields, patience())));

export const play = (move) => change("play", { move });
export const undo = () => change("undo");
export const answer = (agrees) => change("answer", { asker: table.undoRequest.asker, agrees });
export const reveal = () => change("reveal");
export const retry = () => change("retry");
export const replaceBot = (kind) => change("replace", { kind });
export const open = async (key) => sit(await get(`tables/${encodeURIComponent(key)}`));

// The game before stays in the browser's history, one step back.
function begin(path, content) {
  return alone(async () => {
    const next = await post(path, content, patience());
    if (table) history.pushState(null, "", `#${next.key}`);
    sit(next);
  });
}

export const deal = (setup) => begin("deal", setup);
export const load = (file) => begin("load", file);

// A good move, or null if the game moved on while it was sought.
export async function hint() {
  const { key, revision } = table;
  const isCurrent = () => table.key === key && table.revision === revision;
  try {
    const found = await ask("hint");
    return isCurrent() ? found : null;
  } catch (error) {
    if (isCurrent()) report(error);
    return null;
  }
}
