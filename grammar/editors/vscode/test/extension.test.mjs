// Which program the extension starts, and when. VS Code and its language client are stand-ins here.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { runInThisContext } from "node:vm";

import { buildSync } from "esbuild";

const folder = mkdtempSync(join(tmpdir(), "pfl vscode "));
after(() => rmSync(folder, { recursive: true }));
for (const name of ["one", "two; $x"]) writeFileSync(join(folder, name), "#!/bin/sh\n", { mode: 0o700 });

const [bundle] = buildSync({ entryPoints: ["src/extension.ts"], format: "cjs", write: false }).outputFiles;

function load(/** @type {{ path: string, isTrusted: boolean }} */ settings) {
  /** @type {string[]} */
  const events = [];
  /** @type {Record<string, (...values: unknown[]) => Promise<void>>} */
  const handlers = {};
  /** @type {Record<string, unknown>} */
  const standIns = {
    vscode: {
      commands: { registerCommand: (/** @type {string} */ name, /** @type {never} */ run) => (handlers[name] = run) },
      window: { showErrorMessage: async (/** @type {string} */ message) => void events.push(message) },
      workspace: {
        isTrusted: settings.isTrusted,
        workspaceFolders: [{ uri: { fsPath: folder } }],
        getConfiguration: () => ({ get: () => settings.path }),
        onDidGrantWorkspaceTrust: () => undefined,
        onDidChangeConfiguration: (/** @type {never} */ run) => (handlers.change = run),
      },
    },
    "vscode-languageclient/node": {
      LanguageClient: function (/** @type {[string, string, { command: string, args: string[] }]} */ ...[, , server]) {
        const line = [server.command.replace(folder, ""), ...server.args].join(" ");
        return { start: async () => events.push(`start ${line}`), dispose: async () => events.push(`stop ${line}`) };
      },
    },
  };
  const module = { exports: /** @type {Record<string, (context?: object) => Promise<void>>} */ ({}) };
  const require = (/** @type {string} */ name) => standIns[name] ?? createRequire(import.meta.url)(name);
  runInThisContext(`(function (module, require) {${bundle.text}})`)(module, require);
  return { extension: module.exports, events, handlers };
}

test("one server runs at a time, and follows the setting", async () => {
  const settings = { path: "./one", isTrusted: true };
  const { extension, events, handlers } = load(settings);
  await extension.activate({ subscriptions: [] });
  settings.path = join(folder, "two; $x");
  await handlers.change({ affectsConfiguration: () => false });
  const [{ command }] = JSON.parse(readFileSync("package.json", "utf8")).contributes.commands;
  await Promise.all([handlers.change({ affectsConfiguration: () => true }), handlers[command]()]);
  await extension.deactivate();
  const second = ["start /two; $x lsp", "stop /two; $x lsp"];
  assert.deepEqual(events, ["start /one lsp", "stop /one lsp", ...second, ...second]);
});

test("a wrong path names the setting, and an untrusted folder's program is not run", async () => {
  for (const settings of [{ path: "./none", isTrusted: true }, { path: "./one", isTrusted: false }]) {
    const { extension, events } = load(settings);
    await extension.activate({ subscriptions: [] });
    assert.equal(events.length, 1);
    assert.match(events[0], /^Cannot start .* Set pfl.path/);
  }
});
