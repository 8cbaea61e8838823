// Calls the REST API as the signed-in user.

export class ApiError extends Error {
  constructor(status, body) {
    super(describe(body) || `The server answered with status ${status}.`);
    this.status = status;
    this.body = body;
  }
}

function describe(body) {
  if (body == null || typeof body !== "object") return body ?? "";
  if (body.detail) return describe(body.detail);
  const unnamed = (name) => Array.isArray(body) || name === "non_field_errors";
  return Object.entries(body)
    .map(([name, value]) => [name, describe(value)])
    .filter(([, text]) => text)
    .map(([name, text]) => (unnamed(name) ? text : `${name}: ${text}`))
    .join(" ");
}

export const csrfToken = () => document.querySelector("meta[name=csrf-token]").content;

/** `body` is FormData or goes as JSON. In `params`, blanks are left out and arrays repeat. */
export async function request(method, path, { params = {}, body, signal } = {}) {
  const url = new URL(path, location.href);
  for (const [name, values] of Object.entries(params)) {
    for (const value of [values].flat()) {
      if (value != null && value !== "") url.searchParams.append(name, value);
    }
  }
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(url, { method, headers, body, signal });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? await response.json() : null;
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

export const get = (path, params, signal) => request("GET", path, { params, signal });
export const post = (path, body, signal) => request("POST", path, { body, signal });
