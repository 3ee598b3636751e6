import { hasTrait } from '@yurt-toolkit/schemas';
import { isImageReference } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import { specOf } from '../shared/checks.js';
import { namespaceOf } from '../shared/lookup.js';
import { relatedTo, type Rule } from '../shared/rule.js';
import { frameworkName } from './edgex/keys.js';
import { imageIn } from './edgex/objects.js';
import { additionsOf, type PlatformAdmin } from './edgex/request.js';
import { planFor } from './render.js';

const checkCatalogue: Rule<PlatformAdmin> = (admin, { scope, target, report }) => {
  const { version, security } = admin.spec ?? {};
  const isBuiltIn = (!version || version === 'napa') && !security;
  if (isBuiltIn || hasTrait(target, 'edgexCatalogueCompiledIn')) return;
  const problem = planFor(admin, scope, target).installation?.problem;
  if (problem?.rule !== 'edgex-catalogue-needed') return;
  report(scope.edgex?.catalogue ? { ...problem, severity: 'warning' } : problem);
};

/** A warning, since it may be a stored one that is repaired later. */
const checkFramework: Rule<PlatformAdmin> = (admin, { scope, target, previous, report }) => {
  if (!scope.edgex?.frameworks?.length) return;
  const problem = planFor(admin, scope, target).installation?.problem;
  if (problem?.path.length !== 0) return;
  // The panic is over a missing condition, which a PlatformAdmin that has run before has.
  const panics = problem.panics === true && previous === undefined;
  const framework = scope.object('ConfigMap', frameworkName, namespaceOf(admin));
  const related = relatedTo(framework, 'The ConfigMap.');
  report({ ...problem, path: ['kind'], severity: 'warning', panics, related });
};

const checkAdditions: Rule<PlatformAdmin> = (admin, { target, report }) => {
  const additions = additionsOf(admin, target);
  if ('rule' in additions) report(additions);
};

const checkRegistry: Rule<PlatformAdmin> = ({ spec }, context) => {
  const registry = spec?.imageRegistry;
  if (!registry || hasTrait(context.target, 'platformAdminIgnoresRegistry')) return;
  const image = imageIn(registry, 'openyurt/redis');
  if (isImageReference(image)) return;
  const message = `With this registry an image is called ${quote(image)}, which no node can pull. Write a host and perhaps a path, such as "registry.example.com:5000/mirror".`;
  specOf(context).at('imageRegistry').report('malformed-image', message);
};

export const edgexSourceRules = [checkCatalogue, checkFramework, checkAdditions, checkRegistry];
