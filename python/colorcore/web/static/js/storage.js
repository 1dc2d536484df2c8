// What the browser remembers. One that is set to keep no data refuses even to name its storage.

export function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

export function remember(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {
    // It then lasts as long as the page.
  }
}
