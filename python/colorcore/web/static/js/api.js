// Requests to the server. A refusal becomes an Error with its message and status.

async function request(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("the server does not answer. Is colorcore play still running?");
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const get = async (path, options) => (await request(path, options)).json();
export const download = async (path) => (await request(path)).blob();

export function post(path, content, signal) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  return get(path, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
}
