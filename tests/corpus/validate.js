// Reads a JSON list of glTF paths from standard input, and writes a JSON map from each to its validator errors.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import process from "node:process";
import { json } from "node:stream/consumers";

import { validateBytes } from "gltf-validator";

/** @typedef {{ code: string, pointer: string, message: string }} Fault */

const ERROR_SEVERITY = 0;

/**
 * @param {string} path
 * @returns {Promise<Uint8Array>}
 */
async function readBytes(path) {
  return new Uint8Array(await readFile(path));
}

/**
 * @param {string} path
 * @returns {Promise<Fault[]>}
 */
async function errorsOf(path) {
  try {
    const report = await validateBytes(await readBytes(path), {
      maxIssues: 0,
      externalResourceFunction: async (uri) => readBytes(resolve(dirname(path), decodeURIComponent(uri))),
    });
    return report.issues.messages
      .filter(({ severity }) => severity === ERROR_SEVERITY)
      .map(({ code, pointer = "", message }) => ({ code, pointer, message }));
  } catch (reason) {
    return [{ code: "UNREADABLE", pointer: "", message: String(reason) }];
  }
}

/** @type {Record<string, Fault[]>} */
const errors = {};
for (const path of /** @type {string[]} */ (await json(process.stdin))) errors[path] = await errorsOf(path);
process.stdout.write(JSON.stringify(errors));
