import { locationOf, Locator, severityOf } from '@yurt-toolkit/core/engine';
import {
  type Diagnostic,
  formatPath,
  type Place,
  type RuleId,
  type Settings,
  type Severity,
} from '@yurt-toolkit/core/model';
import { ignoredRules } from '@yurt-toolkit/core/yaml';

/** A finding about a kustomization or a deployer's object, and not about a resource. */
export interface PlacedFinding {
  readonly rule: RuleId;
  readonly place: Place;
  readonly message: string;
  /** Another text that has a part in the fault. */
  readonly related?: { readonly place: Place; readonly message: string } | undefined;
}

/** Empty if the finding is silenced. */
export function located(
  { rule, place, message, related }: PlacedFinding,
  settings: Settings,
  usual?: Severity,
): Diagnostic[] {
  const severity = severityOf({ rule, severity: usual }, settings);
  const locator = new Locator(place.document);
  const span = locator.spanOf(place.path);
  if (severity === 'off' || ignoredRules(place.document.text)(rule, span)) return [];
  const found = {
    ...locator.location(span),
    severity,
    rule,
    path: formatPath(place.path),
    message,
  };
  if (related === undefined) return [found];
  return [{ ...found, related: [{ ...locationOf(related.place), message: related.message }] }];
}
