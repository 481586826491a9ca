// Talking to the server.

/** @import { Gallery, Reply, Routes } from "./answers.js" */

/**
 * Aborting closes the connection, which stops the server's work.
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<Reply<Routes[Route]>>}
 */
export function ask(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(route, { method: "POST", headers, body: JSON.stringify(body, wellFormed), signal });
}

/** @returns {Promise<Reply<Gallery>>} */
export function gallery() {
  return call("gallery", {});
}

/**
 * @param {string} route
 * @param {RequestInit} request
 */
async function call(route, request) {
  try {
    return await (await fetch(`api/${route}`, request)).json();
  } catch {
    const help = "start `grundy serve` again; your edits are kept in this browser";
    return { problem: { message: "the server does not answer", notes: [], help, isLimit: true } };
  }
}

/**
 * Half of a surrogate pair has no UTF-8 form.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}
