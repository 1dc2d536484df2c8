// A browser has six connections to a server for all its tabs, and each stream of events keeps one.
// So the tabs tell each other when they want a stream, and only the latest few get one.

const STREAMS = 4;

const channel = new BroadcastChannel("streams");
const id = Math.random();
// When this tab last asked, and the tabs that have asked since.
let askedAt = null;
const later = new Set();
let listener = () => {};

export const mayStream = () => askedAt !== null && later.size < STREAMS;

// `callback` is called when another tab has changed what `mayStream` says.
export function onStreamChange(callback) {
  listener = callback;
}

export function wantStream(isWanted) {
  askedAt = isWanted ? Date.now() : null;
  later.clear();
  channel.postMessage({ id, askedAt });
}

channel.onmessage = ({ data: other }) => {
  const before = mayStream();
  const isLater = other.askedAt > askedAt || (other.askedAt === askedAt && other.id > id);
  if (isLater) later.add(other.id);
  else later.delete(other.id);
  if (mayStream() !== before) listener();
};

addEventListener("pagehide", () => wantStream(false));
