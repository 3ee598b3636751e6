import type { Severity } from '@yurt-toolkit/core/model';

/** YAML or JSON text, one parsed object, or a list of parsed objects. */
export type Manifests = string | object | readonly object[];

/** Manifests, or several files by their paths, which are grouped as by `validate -R`. */
export type Input = Manifests | { readonly files: Readonly<Record<string, Manifests>> };

export interface TargetOptions {
  /** As for `--openyurt-version`: a release such as `1.6`, `embedded`, or `auto` (the default). */
  readonly openyurtVersion?: string;
  /** As for `--kubernetes-version`: `1.18` or later. The default is `1.34`, the newest that is known. */
  readonly kubernetesVersion?: string;
}

export interface ValidateOptions extends TargetOptions {
  /** The name that diagnostics give as their `file`, where the input has no paths. */
  readonly file?: string;
  /** Severities that replace the catalogue's, by rule id. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
  /** As for `--nodepools`: NodePools that serve all input, and are not checked. */
  readonly nodepools?: Input;
  /** As for `--policy`: ValidatingAdmissionPolicies, with their bindings and parameters. */
  readonly policies?: Input;
  /** As for `--edgex-catalogue`: the text of each file in that folder, by its name. */
  readonly edgexCatalogue?: Readonly<Record<string, string>>;
}

/** The input after a change, in each form that it can be given in. */
export interface Rewritten {
  /** All of it, as one text. */
  readonly text: string;
  /** The text of every file, changed or not. */
  readonly files: Readonly<Record<string, string>>;
  /** Every document that can be read. */
  readonly objects: readonly object[];
}
