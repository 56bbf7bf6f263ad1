import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration("contract");
  const server = { command: settings.get("server", "manifest"), args: ["lsp", ...settings.get<string[]>("options", [])] };
  const client = new LanguageClient("contract", "manifest", server, { documentSelector: [{ language: "contract" }] });
  context.subscriptions.push(client);
  await client.start();
}
