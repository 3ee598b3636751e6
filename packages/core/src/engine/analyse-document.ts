import type { Scope, ScopeEntry } from '../kinds/index.js';
import {
  isObject,
  type Finding,
  type Json,
  type Path,
  type Place,
  type Settings,
  type SourceDocument,
  type TextFinding,
} from '../model/index.js';
import { repairIndentation, repairsStrayLine, unpackLists } from '../schema/index.js';
import {
  type DocumentTree,
  parseTree,
  readDocument,
  type Reading,
  tooManyDocuments,
} from '../yaml/index.js';
import { shapeOfKubernetesObject } from './analyse-kubernetes.js';
import { analyseObject, type ObjectAnalysis } from './analyse-object.js';
import { enforcePatchLimit } from './patch-limit.js';

export interface PlacedObject extends ObjectAnalysis {
  readonly place: Place;
}

/** The document as it reads once its indentation is repaired. */
export interface Reindented {
  readonly text: string;
  /** Unlike every other position in an analysis, theirs are in the text as it was written. */
  readonly findings: readonly TextFinding[];
  originalOffset(offset: number): number;
}

/** All that can be said of a document on its own. It holds while text and settings stay the same. */
export interface DocumentAnalysis {
  readonly document: SourceDocument;
  readonly settings: Settings;
  /** False after a syntax error that re-indenting does not cure. */
  readonly readable: boolean;
  readonly objects: readonly PlacedObject[];
  readonly textFindings: readonly TextFinding[];
  /** Kept for `analysedIn`, if the document may be one of Kubernetes' own kinds. */
  readonly reading?: Reading | undefined;
  readonly indentationChecked?: boolean;
  readonly reindented?: Reindented;
}

/** Throws `LimitError` for a document past one of the limits. */
export function analyseDocument(document: SourceDocument, settings: Settings): DocumentAnalysis {
  return reindentedIfWrong(analyseAsWritten(document, settings));
}

/** The analysis with Kubernetes' own kinds checked too, if the scope holds one of ours. */
export function analysedIn(
  scope: Scope,
  analysis: DocumentAnalysis,
  { asWritten = false } = {},
): DocumentAnalysis {
  const { document, reading, reindented } = analysis;
  if (reading === undefined || !scope.holdsOpenYurt()) return analysis;
  const settings = { ...analysis.settings, checksKubernetesKinds: true };
  const checked = analyseText(document.text, document, settings, reindented ? undefined : reading);
  return asWritten ? checked : reindentedIfWrong(checked);
}

/** How many of their objects are checked, and how many are skipped. */
export function countObjects(
  documents: readonly DocumentAnalysis[],
  holdsOpenYurt: () => boolean,
): { resources: number; skipped: number } {
  const counts = { resources: 0, skipped: 0 };
  for (const { objects, reading } of documents) {
    for (const { ours, value } of objects) {
      if (ours || (reading && shapeOfKubernetesObject(value) && holdsOpenYurt()))
        counts.resources++;
      else counts.skipped++;
    }
  }
  return counts;
}

function reindentedIfWrong(written: DocumentAnalysis): DocumentAnalysis {
  const looksRight =
    written.textFindings.length === 0 &&
    written.objects.every(
      ({ misshapen, findings }) => !misshapen || findings.every(isOfValueAlone),
    );
  return looksRight ? written : withRepairedIndentation(written);
}

/** Whether a fault lies in a value itself, so that no slip of indentation can be its cause. */
export function isOfValueAlone({ rule, path }: Finding): boolean {
  if (rule === 'out-of-range' || rule === 'invalid-quantity') return true;
  // A map of labels takes any key, so there it may be a field that has strayed into it.
  return rule === 'unquoted-string' && path.slice(-2).some((step) => typeof step === 'number');
}

/** Without a look at the indentation. */
export function analyseAsWritten(document: SourceDocument, settings: Settings): DocumentAnalysis {
  if (document.isSurplus) throw tooManyDocuments();
  return analyseText(document.text, document, settings);
}

/** Indentation is looked at only once something else is wrong, to keep clean documents cheap. */
export function withRepairedIndentation(written: DocumentAnalysis): DocumentAnalysis {
  const { document, settings, indentationChecked } = written;
  if (indentationChecked || hasNeedlessSpec(written)) return written;
  const reindented = repairIndentation(document.text, settings.checksKubernetesKinds);
  const repaired = reindented ? analyseText(reindented.text, document, settings) : written;
  return { reindented, indentationChecked: true, ...repaired };
}

/** No move of lines removes a level, though one may seem to repair a part of what is under it. */
function hasNeedlessSpec({ objects }: DocumentAnalysis): boolean {
  return objects.some(({ findings }) =>
    findings.some(({ rule, path }) => rule === 'wrong-nesting' && path.at(-1) === 'spec'),
  );
}

function analyseText(
  text: string,
  document: SourceDocument,
  settings: Settings,
  read: Reading = readDocument(text),
): DocumentAnalysis {
  const isEncrypted = !settings.literal && document.ownedBy === 'sops';
  const { findings } = read;
  const value = isEncrypted ? withoutSopsBlock(read.value) : read.value;
  const readable = value !== undefined;
  const spellingAt = spellingIn(text);
  const variables = isEncrypted || (!settings.literal && text.includes('${'));
  const objects = (readable && value !== null ? unpackLists(value) : []).map((listed) => ({
    place: { document, path: listed.path },
    ...analyseObject(
      listed.value,
      settings,
      (path) => spellingAt([...listed.path, ...path]),
      variables,
    ),
  }));
  for (const { resource } of objects) if (resource) enforcePatchLimit(resource);
  // Other kinds are skipped, unless a duplicate key has hidden one of ours behind them.
  const isRelevant =
    !readable ||
    objects.some(({ ours, builtIn }) => ours || builtIn) ||
    (findings.length > 0 && /apiVersion\W+\w+\.(openyurt\.io|yurt-toolkit)/.test(text));
  const textFindings = isRelevant ? findings.map((finding) => withSafeFix(finding, text)) : [];
  const mayBeBuiltIn = !readable || objects.some(({ ours }) => !ours);
  const isOfOtherTool = document.ownedBy === 'template' || (isObject(value) && 'sops' in value);
  const isPending = mayBeBuiltIn && !isOfOtherTool && !settings.checksKubernetesKinds;
  return {
    document,
    settings,
    readable,
    objects,
    textFindings,
    reading: isPending ? { ...read, value } : undefined,
  };
}

/** The text is parsed only once a spelling is asked for. */
export function spellingIn(text: string): (path: Path) => string | undefined {
  let tree: DocumentTree | undefined;
  return (path) => {
    tree ??= parseTree(text);
    const node = tree.nodeAt(path);
    return node && text.slice(node.start, node.end);
  };
}

/** SOPS removes it when it decrypts. */
function withoutSopsBlock(value: Json | undefined): Json | undefined {
  if (!isObject(value) || !('sops' in value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => key !== 'sops'));
}

function withSafeFix(finding: TextFinding, text: string): TextFinding {
  const { rule, fix } = finding;
  const isUnsafe = rule === 'yaml-syntax' && fix !== undefined && repairsStrayLine(text, fix);
  return isUnsafe ? { ...finding, fix: undefined } : finding;
}

/** Reuses an analysis for the same text at another position, as after an edit above it. */
export function moveAnalysis(
  analysis: DocumentAnalysis,
  document: SourceDocument,
): DocumentAnalysis {
  const objects = analysis.objects.map((object) => ({
    ...object,
    place: { document, path: object.place.path },
  }));
  return { ...analysis, document, objects };
}

/** The document's resources, for `createScope`. */
export function scopeEntries({ objects }: DocumentAnalysis): ScopeEntry[] {
  return objects.flatMap(({ resource, target, place }) =>
    resource && target ? [{ resource, target, place }] : [],
  );
}
