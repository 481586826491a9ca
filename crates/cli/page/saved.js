// Drafts in the browser's storage, each under its own key, so that opening one never replaces another.

import { readDraft, VERSION } from "./draft.js";

/** @import { Draft } from "./draft.js" */

/**
 * @typedef {object} Saved
 * @property {string} key
 * @property {number} savedAt
 * @property {boolean} isKept False for a game of the gallery that nobody has changed.
 * @property {Draft} draft
 */

const PREFIX = "grundy.draft.";
/** Where each tab notes which draft it has open. */
const OPEN = "grundy.open";

/** The newest first. Records that this version cannot read are left as they are. */
export function allSaved() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => read(key) ?? []).sort((one, other) => other.savedAt - one.savedAt);
  } catch {
    return [];
  }
}

/**
 * Notes that this tab has `record` open, for a reload.
 * @param {Saved} record
 */
export function markOpen({ key }) {
  try {
    sessionStorage.setItem(OPEN, key);
  } catch {
    // Without storage there is nothing to reload either.
  }
}

/** The draft that this tab had open, or else the latest of any. */
export function lastOpen() {
  const all = allSaved();
  return all.find(({ key }) => key === sessionStorage.getItem(OPEN)) ?? all[0];
}

/**
 * @param {Draft} draft
 * @param {boolean} isKept
 * @returns {Saved}
 */
export function unsaved(draft, isKept) {
  return { key: PREFIX + crypto.randomUUID(), savedAt: 0, isKept, draft };
}

/**
 * If another tab has saved this draft since, it is saved as a new one, and both tabs' edits last.
 * @param {Saved} record
 * @returns {Saved | null} Null if the browser refuses.
 */
export function save(record) {
  const stored = read(record.key);
  const { key } = stored && stored.savedAt !== record.savedAt ? unsaved(record.draft, true) : record;
  const { isKept, draft } = record;
  const savedAt = Math.max(Date.now(), record.savedAt + 1);
  try {
    localStorage.setItem(key, JSON.stringify({ version: VERSION, savedAt, isKept, draft }));
    sessionStorage.setItem(OPEN, key);
    return { key, savedAt, isKept, draft };
  } catch {
    return null;
  }
}

/**
 * Removes the record, unless another tab has saved it since.
 * @param {Saved} record
 */
export function forget({ key, savedAt }) {
  if (read(key)?.savedAt === savedAt) localStorage.removeItem(key);
}

/**
 * @param {string} key
 * @returns {Saved | null}
 */
function read(key) {
  try {
    const record = JSON.parse(localStorage.getItem(key) ?? "");
    const draft = record.version === VERSION ? readDraft(record.draft) : null;
    return draft && { key, savedAt: Number(record.savedAt) || 0, isKept: record.isKept !== false, draft };
  } catch {
    return null;
  }
}
