// The four sizes, and what the chosen move would make of them.
import { aim } from "./aim.js";
import { colorIcon, colors } from "./art.js";
import { byId, html, setText } from "./dom.js";

// The bars' full length, until a region outgrows it.
const USUAL_MOST = 12;

const rows = colors.map((color) => {
  const bar = html("span", { class: "bar" });
  const size = html("b", {}, "0");
  const change = html("span");
  bar.style.setProperty("--fill", color.fill);
  byId("sizes").querySelector("ul").append(html("li", {}, colorIcon(color), bar, size, change));
  return { bar, size, change };
});

export function drawSizes(table) {
  const outcome = table.outcomes[aim.choice?.outcome];
  const after = outcome?.sizes ?? table.sizes;
  const most = Math.max(USUAL_MOST, ...table.sizes, ...table.outcomes.flatMap(({ sizes }) => sizes));
  rows.forEach(({ bar, size, change }, color) => {
    const now = table.sizes[color];
    const then = after[color];
    bar.style.setProperty("--least", `${(100 * Math.min(now, then)) / most}%`);
    bar.style.setProperty("--most", `${(100 * Math.max(now, then)) / most}%`);
    size.textContent = now;
    change.textContent = then === now ? "" : `→${then}`;
    change.className = `change ${then > now ? "up" : "down"}`;
  });
  const words = colors.map(({ name }, color) => `${name} ${after[color]}`).join(", ");
  setText(byId("spoken"), outcome ? `${aim.choice.move}: ${words}` : "");
}
