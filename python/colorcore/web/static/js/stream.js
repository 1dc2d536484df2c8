// Hearing of every change to a table, and finding the server again after any kind of break.
import { get } from "./api.js";

const RETRY_MS = 1000;
// The server sends a pulse every 15 s. A network that just falls silent reports no error.
const SILENCE_MS = 40_000;
// A browser has six connections for all its tabs, so a hidden one only looks in now and then.
const HIDDEN_MS = 10_000;

let stop = () => {};
let again = () => {};

// `onState` gets the error that broke the connection, or null once it stands.
export function follow(key, onTable, onState) {
  let [source, timer, isStopped] = [null, null, false];
  const later = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(again, delay);
  };
  const broken = (error) => {
    source?.close();
    onState(error);
    if (error.status !== 404) later(RETRY_MS);
  };

  function listen() {
    if (document.hidden) return later(HIDDEN_MS);
    source = new EventSource(`api/tables/${key}/events`);
    source.onerror = broken;
    source.onmessage = ({ data }) => {
      later(SILENCE_MS);
      onState(null);
      onTable(JSON.parse(data));
    };
    source.addEventListener("pulse", () => later(SILENCE_MS));
    later(SILENCE_MS);
  }

  // A plain request comes first, since a stream cannot say why it was refused.
  async function reconnect() {
    source?.close();
    clearTimeout(timer);
    const attempt = (source = { close() {} });
    const isCurrent = () => !isStopped && source === attempt;
    try {
      const table = await get(`tables/${key}`, { signal: AbortSignal.timeout(HIDDEN_MS) });
      if (!isCurrent()) return;
      onTable(table);
      listen();
    } catch (error) {
      if (isCurrent()) broken(error);
    }
  }

  stop();
  again = reconnect;
  stop = () => {
    isStopped = true;
    source?.close();
    clearTimeout(timer);
  };
  listen();
}

document.addEventListener("visibilitychange", () => again());
addEventListener("online", () => again());
