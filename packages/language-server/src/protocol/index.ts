// What the server adds to LSP. It imports no code, so that a client can bundle it alone.
import type { WorkspaceEdit } from 'vscode-languageserver';
import type { FleetResult, ResourceSource, SourcesParams } from './fleet.js';

export type * from './fleet.js';

/** The section that the server pulls with `workspace/configuration`, for each workspace folder. */
export const settingsSection = 'yurt';

/** A `.yurt.yaml` wins over each of these, so that the editor and CI agree. Empty means unset. */
export interface EditorSettings {
  readonly openyurtVersion?: string;
  readonly kubernetesVersion?: string;
  readonly rules?: Readonly<Record<string, 'error' | 'warning' | 'info' | 'off'>>;
  /** The folder of `--edgex-catalogue`. A relative path counts from the workspace folder. */
  readonly edgexCatalogue?: string;
}

export interface InitializationOptions extends EditorSettings {
  /** Those of `clientCommands` that the client can run. The server sends no others. */
  readonly commands?: readonly string[];
  /**
   * Lets the server run kustomize and helm on the files of the workspace folders. It is not a
   * setting, since a repository can bring its own settings.
   */
  readonly trusted?: boolean;
}

/** Kinds nest, so this also answers a request for `source.fixAll`. */
export const fixAllKind = 'source.fixAll.yurt';

/** The server's own command, which follows an action. It shows its one argument as a message. */
export const showNoteCommand = 'yurt.showNote';

export const clientCommands = {
  /** The code lens's. Its one argument is a `PreviewSubject`. */
  preview: 'yurt.preview',
  /** That of a second lens, with the same argument. */
  showFleet: 'yurt.showFleet',
  /** Follows the completion of a key whose values are known. */
  suggest: 'editor.action.triggerSuggest',
} as const;

/** Each with its parameters and its result. */
export interface Requests {
  'yurt/render': [RenderParams, RenderResult];
  'yurt/fleet': [PreviewSubject, FleetResult];
  'yurt/sources': [SourcesParams, ResourceSource[]];
  'yurt/target': [{ readonly uri: string }, TargetResult];
  /** For the target of a document, or by default for that of the first workspace folder. */
  'yurt/snippets': [{ readonly uri?: string } | undefined, ResourceSnippet[]];
  /** The edit of the kustomization that lists the file. */
  'yurt/listFile': [NewFileParams, WorkspaceEdit];
  /** Answered once every file's diagnostics have been sent. */
  'yurt/checked': [undefined, null];
}

/** A notification from the server, with `PreviewChangedParams`. */
export const previewChanged = 'yurt/previewChanged';

export interface PreviewSubject {
  /** An open document, or a file of the workspace. */
  readonly uri: string;
  /** One resource, named as the code lens names it. By default, all those of the document. */
  readonly resource?: string;
  /** From the code lens too. It finds the resource again after that is renamed. */
  readonly position?: number;
}

export interface RenderParams extends PreviewSubject {
  /** By default, every pool. */
  readonly pool?: string;
}

export interface RenderResult {
  /** The workloads as YAML documents. Empty if there are none, and then `notes` says why. */
  readonly yaml: string;
  /** Every pool of the subject, whichever was asked for. */
  readonly pools: readonly string[];
  /** One-line sentences on what was assumed, and on what could not be rendered. */
  readonly notes: readonly string[];
  /** Set if only a mistake, such as a half-typed line, is why there is nothing to show. */
  readonly isInterrupted?: boolean;
}

export interface EffectiveSetting {
  /** As a user would write it: `auto`, `embedded` or `1.6`; for Kubernetes, `1.30`. */
  readonly value: string;
  readonly source: 'file' | 'editor' | 'default';
  /** What it can be set to, newest first. */
  readonly choices: readonly string[];
}

export interface TargetResult {
  readonly openyurtVersion: EffectiveSetting;
  readonly kubernetesVersion: EffectiveSetting;
  /** The URI of the `.yurt.yaml` that governs the document, even if it sets no version. */
  readonly settingsFile?: string;
  /** Whether the document holds OpenYurt resources, or goes into a build that does. */
  readonly hasResources: boolean;
  /** Whether a resource that is added to the document would be deployed with those in it. */
  readonly takesResources: boolean;
  /** For a kustomization or a patch: the URI of the kustomization that must list a new resource. */
  readonly kustomization?: string;
  /** The releases that judge those resources. Under `auto` there may be several. */
  readonly judgedBy: readonly string[];
  /** Why the document is checked less than it could be, such as an overlay that was not built. */
  readonly notes: readonly string[];
}

export interface NewFileParams {
  /** As `TargetResult` gives it. */
  readonly kustomization: string;
  /** The name of a file beside it. */
  readonly name: string;
}

export interface ResourceSnippet {
  readonly label: string;
  readonly kind: string;
  readonly apiVersion: string;
  readonly description: string;
  /** One YAML document in LSP's snippet syntax, with no `---`. */
  readonly body: string;
}

/** Sent after an edit, and after a change of settings or of another file. */
export interface PreviewChangedParams {
  /** The documents whose rendering or target may be different now. */
  readonly uris: readonly string[];
}
