import { isList, isObject } from '@yurt-toolkit/core/model';
import { type Connection, MessageType } from 'vscode-languageserver';
import { settingsSection } from '../protocol/index.js';
import { type FolderSettings, readEditorSettings } from '../workspace/editor-settings.js';
import { uriOfFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { showMessage } from './messages.js';

/** Gets the editor's settings: by asking where the client answers, and else as it sends them. */
export class Configuration {
  private sent: Record<string, unknown> = {};
  private readonly warned = new Set<string>();
  private requests = 0;
  private hasAnswered = false;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly canPull: boolean,
  ) {}

  /** Takes the section, or settings that hold it. Those for other servers change nothing. */
  receive(settings: unknown): void {
    if (!isObject(settings)) return;
    const section = settings[settingsSection] ?? (holdsSettings(settings) ? settings : undefined);
    if (!isObject(section)) return;
    this.sent = section;
    // Once the client has answered, its next answer decides, folder by folder.
    if (this.hasAnswered) return;
    this.workspace.setEditorSettings(new Map([[undefined, this.read(section)]]));
  }

  async pull(): Promise<void> {
    if (!this.canPull) return;
    const request = ++this.requests;
    const roots = [undefined, ...this.workspace.folders.roots];
    const items = roots.map((root) => ({
      section: settingsSection,
      scopeUri: root && uriOfFile(root),
    }));
    const answers: unknown = await this.connection.workspace.getConfiguration(items);
    if (request !== this.requests || !isList(answers)) return;
    this.hasAnswered = true;
    const sections = answers.map((answer) => (holdsSettings(answer) ? answer : this.sent));
    this.workspace.setEditorSettings(
      new Map(roots.map((root, index) => [root, this.read(sections[index])])),
    );
  }

  private read(section: unknown): FolderSettings {
    return readEditorSettings(section, (message) => {
      if (!this.warned.has(message))
        void showMessage(this.connection, MessageType.Warning, message);
      this.warned.add(message);
    });
  }
}

function holdsSettings(value: unknown): boolean {
  const keys = ['openyurtVersion', 'kubernetesVersion', 'rules', 'edgexCatalogue'];
  return isObject(value) && keys.some((key) => key in value);
}
