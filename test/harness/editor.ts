import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Browser, chromium, type Page } from 'playwright-core';
import { findOnPath, findProgram, lacks } from './binaries.js';
import { projectRoot } from './plugin.js';
import { run, type RunOptions } from './process.js';
import { findKustomize } from './tools.js';

const findCodeServer = () => findProgram('code-server', 'code-server=4.114.0');
export const findChromium = () => findOnPath('chromium') ?? findOnPath('chromium-browser');

export function lacksEditor(): boolean {
  return (
    lacks(findChromium(), 'Chromium', 'Put it on PATH, as "apt-get install chromium" does.') ||
    lacks(findCodeServer(), 'code-server') ||
    lacks(findKustomize(), 'kustomize')
  );
}

const userSettings = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  // It would offer the ports of other tests' servers, in notifications that cover the editor.
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export const browserFlags = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** A real VS Code in a browser, with a freshly built VSIX installed. Its folder is not trusted. */
export class TestEditor {
  private readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'yurt-editor-')));
  readonly folder = join(this.home, 'manifests');
  /** The only one that the editor sees. A test that wants a cluster writes it. */
  readonly kubeconfig = join(this.home, 'kubeconfig');
  private server?: ChildProcess;
  private browser?: Browser;

  /** Opens a copy of `workspace`. Call `stop` even if this fails. */
  async start(workspace: string): Promise<Page> {
    cpSync(workspace, this.folder, { recursive: true });
    mkdirSync(join(this.home, 'data', 'User'), { recursive: true });
    writeFileSync(join(this.home, 'data', 'User', 'settings.json'), JSON.stringify(userSettings));

    const vsix = join(this.home, 'extension.vsix');
    const packaging = ['--import', 'tsx', 'extension/scripts/package.ts', vsix];
    await mustRun(process.execPath, packaging, { cwd: projectRoot });
    const { program, flags, env } = this.codeServer();
    await mustRun(program, [...flags, '--install-extension', vsix], { env });

    const url = await this.serve();
    this.browser = await chromium.launch({ executablePath: findChromium(), args: browserFlags });
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.goto(`${url}?folder=${encodeURIComponent(this.folder)}`);
    await page.getByRole('treeitem').first().waitFor();
    return page;
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      const exited = once(this.server, 'exit');
      // The group includes the extension host and the language server.
      process.kill(-this.server.pid, 'SIGKILL');
      await exited;
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private codeServer() {
    const program = findCodeServer()!;
    const flags = [
      ...['--user-data-dir', join(this.home, 'data')],
      ...['--extensions-dir', join(this.home, 'extensions')],
    ];
    const env = {
      // It runs `node`, and needs the one that came with it.
      PATH: [dirname(program), dirname(findKustomize()!), process.env.PATH].join(delimiter),
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
      EXTENSIONS_GALLERY: '{}',
      KUBECONFIG: this.kubeconfig,
      KUBERNETES_SERVICE_HOST: '',
    };
    return { program, flags, env };
  }

  private async serve(): Promise<string> {
    const { program, flags, env } = this.codeServer();
    const address = ['--auth', 'none', '--bind-addr', '127.0.0.1:0'];
    const offline = ['--disable-telemetry', '--disable-update-check'];
    // An interrupted run never calls `stop`, and its signal does not reach a detached process.
    const lifetime = ['--idle-timeout-seconds', '300'];
    const server = spawn(program, [...flags, ...address, ...offline, ...lifetime], {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    this.server = server;
    return new Promise((resolve, reject) => {
      createInterface(server.stdout).on('line', (line) => {
        const url = /listening on (http:\S+)/.exec(line)?.[1];
        if (url) resolve(url);
      });
      server.on('exit', (status) => reject(new Error(`code-server ended with status ${status}.`)));
    });
  }
}

async function mustRun(program: string, args: string[], options: RunOptions): Promise<void> {
  const { status, stdout, stderr } = await run(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
}
