// walk_tileset.js TILESET: loads every tile with loaders.gl, and writes a JSON list of each content's name and triangles.
import { readFile } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import process from "node:process";

import { Tiles3DLoader } from "@loaders.gl/3d-tiles";
import { load } from "@loaders.gl/core";

/** @typedef {{ contentUrl?: string, children?: TileHeader[] }} TileHeader */
/** @typedef {{ primitives: { indices?: { count: number } }[] }} LoadedMesh */
/** @typedef {{ root?: TileHeader, gltf?: { meshes: LoadedMesh[] } }} Loaded */

const top = resolve(process.argv[2] ?? "tileset.json");
const SCHEME = "file://";

/** @type {{ name: string, triangles: number }[]} */
const contents = [];

/** @param {string} url */
async function fetchFromDisk(url) {
  const response = new globalThis.Response(await readFile(url.slice(SCHEME.length)));
  return Object.defineProperty(response, "url", { value: url });
}

/** @param {string} url */
async function visitFile(url) {
  // Node cannot decode images.
  const options = { fetch: fetchFromDisk, worker: false, gltf: { loadImages: false } };
  const loaded = /** @type {Loaded} */ (await load(url, Tiles3DLoader, options));
  if (loaded.root) await visitTile(loaded.root);
  if (!loaded.gltf) return;
  const counts = loaded.gltf.meshes.flatMap((mesh) => mesh.primitives.map((part) => part.indices?.count ?? 0));
  contents.push({ name: relative(dirname(top), url.slice(SCHEME.length)), triangles: counts.reduce((a, b) => a + b, 0) / 3 });
}

/** @param {TileHeader} tile */
async function visitTile(tile) {
  if (tile.contentUrl) await visitFile(tile.contentUrl);
  for (const child of tile.children ?? []) await visitTile(child);
}

await visitFile(SCHEME + top);
process.stdout.write(JSON.stringify(contents));
