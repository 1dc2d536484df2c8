// The table as the server last told it. The address holds its key, so a reload finds it again.
import { get, post } from "./api.js";
import { report } from "./notice.js";

// Long enough to see what a bot did, and before trying a silent server again.
const BOT_PAUSE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 100 : 700;
const RETRY_MS = 3000;

export let table = null;

let listener = () => {};
let botTimer = null;
let busy = false;

export function onChange(callback) {
  listener = callback;
}

function accept(next) {
  const before = table?.key === next.key ? table : null;
  table = next;
  history.replaceState(null, "", `#${table.key}`);
  listener(before);
  wakeBot(BOT_PAUSE_MS);
}

// Answers can cross, as when a move is taken back while a bot thinks.
function acceptIfLatest(next) {
  if (next.key === table.key && next.revision >= table.revision) accept(next);
}

function wakeBot(delay) {
  clearTimeout(botTimer);
  if (table.botToMove) botTimer = setTimeout(advance, delay);
}

const ask = (verb, fields) => post(`tables/${table.key}/${verb}`, { revision: table.revision, ...fields });

async function advance() {
  try {
    acceptIfLatest(await ask("advance"));
  } catch (error) {
    report(error);
    if (!error.status) wakeBot(RETRY_MS);
  }
}

// Runs one request at a time, so that a doubled click is dropped. Says whether it went through.
async function alone(work) {
  if (busy) return false;
  busy = true;
  try {
    await work();
    return true;
  } catch (error) {
    if (error.status === 409) await get(`tables/${table.key}`).then(acceptIfLatest, () => {});
    report(error);
    return false;
  } finally {
    busy = false;
  }
}

const change = (verb, fields) => alone(async () => acceptIfLatest(await ask(verb, fields)));

export const play = (move) => change("play", { move });
export const undo = () => change("undo");
export const reveal = () => change("reveal");
export const open = async (key) => accept(await get(`tables/${encodeURIComponent(key)}`));

// The game before stays in the browser's history, one step back.
function begin(path, content) {
  return alone(async () => {
    const next = await post(path, content);
    if (table) history.pushState(null, "", `#${next.key}`);
    accept(next);
  });
}

export const deal = (setup) => begin("deal", setup);
export const load = (file) => begin("load", file);

// A good move, or null if the game moved on while it was sought.
export async function hint() {
  const asked = table;
  try {
    const { move } = await ask("hint");
    return table === asked ? move : null;
  } catch (error) {
    if (table === asked) report(error);
    return null;
  }
}
