// Hearing of every change to a table, and finding the server again after any kind of break.
import { get } from "./api.js";
import { mayStream, onStreamChange, wantStream } from "./tabs.js";

const RETRY_MS = 1000;
// The server sends a heartbeat every 15 s. A network that just falls silent reports no error.
const SILENCE_MS = 40_000;
// How often a tab without a stream asks for the table.
const POLL_MS = 500;
const HIDDEN_MS = 10_000;

let stop = () => {};
let again = null;

// `onState` gets the error that broke the connection, or null once it stands.
export function follow(key, onTable, onState) {
  let source = null;
  let timer = null;
  let isStopped = false;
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
    if (!mayStream()) {
      onState(null);
      return later(document.hidden ? HIDDEN_MS : POLL_MS);
    }
    source = new EventSource(`api/tables/${key}/events`);
    source.onerror = broken;
    source.onmessage = ({ data }) => {
      later(SILENCE_MS);
      onState(null);
      onTable(JSON.parse(data));
    };
    source.addEventListener("heartbeat", () => later(SILENCE_MS));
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
  wantStream(!document.hidden);
  listen();
}

function claimStream() {
  if (!again) return;
  wantStream(!document.hidden);
  again();
}

onStreamChange(() => again());
document.addEventListener("visibilitychange", claimStream);
addEventListener("focus", () => mayStream() || claimStream());
addEventListener("online", () => again?.());
