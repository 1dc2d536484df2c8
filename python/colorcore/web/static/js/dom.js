// Making elements. A string child always becomes text, never markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function html(name, attributes = {}, ...children) {
  return filled(document.createElement(name), attributes, children);
}

export function svg(name, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

// Replaces a row of buttons, and keeps the keyboard's place among them.
export function refill(row, buttons) {
  const place = [...row.children].indexOf(document.activeElement);
  row.replaceChildren(...buttons);
  buttons[place]?.focus();
}

// Leaves equal text alone, so that a screen reader does not say it again.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
