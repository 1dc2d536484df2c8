// Joins the parts. The page holds no rule: it offers what the server lists, and shows its reasons.
import * as aiming from "./aim.js";
import { cardIcon } from "./art.js";
import * as camera from "./camera.js";
import { drawCurtain } from "./curtain.js";
import { byId } from "./dom.js";
import { drawAim, drawField } from "./field.js";
import { chooseFile, save } from "./files.js";
import { showGames, showMoreGames } from "./games.js";
import { drawCards, drawHand } from "./hand.js";
import { loadAbout } from "./host.js";
import * as keys from "./keys.js";
import { offerLinks, showLinks } from "./links.js";
import { drawLog } from "./log.js";
import { flash, report, stand } from "./notice.js";
import * as pointer from "./pointer.js";
import { drawQuestion } from "./question.js";
import { showReview } from "./review.js";
import { drawSeats } from "./seats.js";
import * as session from "./session.js";
import { offerNewGame } from "./setup.js";
import { drawSizes } from "./sizes.js";
import { drawStatus } from "./status.js";

const { aim } = aiming;
const ZOOM_STEP = 1.3;

function confirm() {
  if (aim.choice && !aim.choice.refusal) session.play(aim.choice.move);
}

async function hint() {
  flash("looking for a good move…");
  const found = await session.hint();
  if (!found) return;
  aiming.showHint(found.move);
  if (aim.choice) camera.bringIntoView(aim.choice);
  (aim.choice ? byId("field") : byId("cards").querySelector(".hinted")).focus();
  flash(`hint: ${aim.choice ? "try the marked tile" : "play the marked card"}; ${found.odds}`);
}

function showRules() {
  const reading = byId("removal").querySelector(`[value="${session.table?.removal ?? "slide"}"]`);
  byId("reading").textContent = reading.textContent;
  byId("example-card").replaceChildren(cardIcon("R>B:G"));
  byId("rules").showModal();
}

aiming.onAim(() => {
  for (const draw of [drawAim, drawHand, drawSizes]) draw(session.table);
  stand(aim.choice?.refusal ? `this tile ${aim.choice.refusal}` : "");
});

session.onChange((before) => {
  const { table } = session;
  if (!before) byId("setup").close();
  for (const draw of [drawCards, drawCurtain, drawSeats, drawLog, drawQuestion]) draw(table, before);
  aiming.reset();
  drawField(table, before);
  drawStatus(table, before);
  byId("undo").disabled = !table.canUndo;
  byId("hint").disabled = !table.choices.length;
  byId("hint").hidden = !table.hints;
  byId("save").disabled = false;
  byId("save").hidden = !table.canSave;
  byId("invite").hidden = !table.links.length || table.phase === "over";
  document.body.classList.toggle("guest", table.guest !== null);
  document.body.dataset.revision = table.revision;
  // The button that had the keyboard may be gone.
  const focused = document.activeElement;
  if (!before || focused === document.body || focused.disabled) byId("field").focus();
  if (!before) offerLinks();
});

const CLICKS = {
  undo: session.undo,
  reveal: session.reveal,
  hint,
  confirm,
  save,
  load: chooseFile,
  "setup-load": chooseFile,
  new: offerNewGame,
  again: offerNewGame,
  "show-review": showReview,
  invite: showLinks,
  "show-games": showGames,
  "setup-games": showGames,
  "more-games": showMoreGames,
  "show-rules": showRules,
  turn: () => aiming.turn(1),
  fit: () => camera.fit(),
  "zoom-in": () => camera.zoom(ZOOM_STEP),
  "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).onclick = () => action();
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}
pointer.listen(confirm);
keys.listen(confirm);

async function openAddress() {
  try {
    await loadAbout();
    const key = location.hash.slice(1);
    if (key) await session.open(key);
    else offerNewGame();
  } catch (error) {
    if (session.table) history.replaceState(null, "", `#${session.table.key}`);
    else offerNewGame();
    report(error);
  }
}

addEventListener("pagehide", aiming.keep);
addEventListener("hashchange", openAddress);
openAddress();
