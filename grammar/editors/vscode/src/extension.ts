// Starts `pfl lsp`, and starts it again when its path changes or the user asks.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
/** Each start or stop waits for the one before, so that there is never a second server. */
let lastChange: Promise<void> = Promise.resolve();

function programPath(): string {
  const named = vscode.workspace.getConfiguration("pfl").get<string>("path")?.trim() || "pfl";
  if (named.startsWith("~/")) return path.join(homedir(), named.slice(2));
  // What an untrusted folder holds is never run.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.basename(named) === named ? named : path.resolve(folder ?? homedir(), named);
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "pfl.path");
  }
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has died cannot be stopped, and need not be.
  await old?.dispose().catch(() => undefined);
}

async function start(): Promise<void> {
  const command = programPath();
  try {
    // The client would answer a wrong path with three messages, none of which names the setting.
    await promisify(execFile)(command, ["lsp", "--help"], { timeout: 10_000 });
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "pfl" }));
    client = new LanguageClient("pfl", "PFL", { command, args: ["lsp"] }, { documentSelector });
    await client.start();
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    void offerSettings(`Cannot start "${command} lsp". Set pfl.path to the pfl program. (${reason})`);
  }
}

function restart(): Promise<void> {
  lastChange = lastChange.then(stop).then(start);
  return lastChange;
}

export function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("pfl.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("pfl.path") && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastChange.then(stop);
}
