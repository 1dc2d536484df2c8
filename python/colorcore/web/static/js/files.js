// Saving a game to a file, and loading one.
import { download } from "./api.js";
import { byId, html } from "./dom.js";
import { report } from "./notice.js";
import { load, table } from "./session.js";

const RELEASE_MS = 60_000;

export async function save() {
  try {
    const name = `campos-move-${table.log.length}.json`;
    const href = URL.createObjectURL(await download(`tables/${table.key}/save`));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), RELEASE_MS);
  } catch (error) {
    report(error);
  }
}

export const chooseFile = () => byId("file").click();

byId("file").onchange = async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  // Otherwise the same file could not be chosen twice running.
  target.value = "";
};
