import { configurationText } from './configuration.js';
import { openApiText } from './open-api.js';

const notice = "# Generated from yurt-toolkit's schemas. Copy the folder again after an upgrade.\n";

const kustomization = `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - configuration.yaml
openapi:
  path: openapi.json
`;

/** The files of the kustomize component that teaches kustomize OpenYurt's kinds, by name. */
export function componentFiles(): Record<string, string> {
  return {
    'kustomization.yaml': notice + kustomization,
    'configuration.yaml': notice + configurationText(),
    'openapi.json': openApiText(),
  };
}
