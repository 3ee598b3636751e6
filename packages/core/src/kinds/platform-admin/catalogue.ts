import type { CatalogueSection } from '../../model/index.js';

export const platformAdmin = {
  'unknown-edgex-component': {
    severity: 'warning',
    summary: 'A PlatformAdmin names a component that its EdgeX version lacks.',
    explanation:
      'OpenYurt skips it without a message; the embedded controller deploys the rest and does not report ready. A component of your own is fine if the ConfigMap platformadmin-framework describes it: mark its line with "# yurt-ignore: unknown-edgex-component".',
  },
  'edgex-catalogue-needed': {
    severity: 'info',
    summary: 'The embedded controller needs a catalogue for this EdgeX version, or for security.',
    explanation:
      'Only plain napa is built in. For the rest, start the controller with "--edgex-catalogue FOLDER". Its webhook knows what is loaded, and there this is a warning.',
  },
  'malformed-edgex-parts': {
    severity: 'error',
    summary: "The description of a PlatformAdmin's own components cannot be read.",
    explanation:
      'The annotations AdditionalDeployments and AdditionalServices each hold a JSON list of objects with "metadata" and "spec". While one is malformed, or the ConfigMap platformadmin-framework is, the controller changes nothing. A framework that is not YAML makes OpenYurt 1.5 and later panic on a new PlatformAdmin, which ends the manager before 1.6.1.',
  },
  'iot-dock-version-mismatch': {
    severity: 'warning',
    summary: 'The yurt-iot-dock that would be deployed rejects this EdgeX version.',
    explanation:
      'For every version but minnesota, OpenYurt deploys yurt-iot-dock v1.4.0, which knows jakarta to minnesota. That leaves out napa, the default.',
  },
  'edgex-security-incomplete': {
    severity: 'warning',
    summary: 'Secure EdgeX is asked for without the services that it depends on.',
    explanation:
      'With "security: true" the components wait for the secret store, but OpenYurt deploys it only if it is listed.',
  },
  'component-name-too-long': {
    severity: 'warning',
    summary: "A PlatformAdmin's name makes the names of its YurtAppSets too long.",
    explanation:
      "Each set is named after the PlatformAdmin and the component. Its revision's name adds up to 11 characters and must fit in a label, so beyond 52 characters a set fails for most revisions. With napa and minnesota that leaves 14 for the PlatformAdmin. The embedded controller shortens the revision's name, which leaves 25, and beyond that this is an error.",
  },
  'platformadmin-never-ready': {
    severity: 'warning',
    summary: 'A PlatformAdmin with several pools never reports ready.',
    explanation:
      'OpenYurt 1.6 and 1.7 add up the ready components of all pools and compare the sum with the number of components. EdgeX runs, but anything that waits for the status waits for ever.',
  },
  'platformadmins-created-together': {
    severity: 'warning',
    summary: 'Two PlatformAdmins that are created at once in one namespace can crash the manager.',
    explanation:
      'Both write the same ConfigMaps, and the controller panics if the first write for a new PlatformAdmin fails. That ends the manager of 1.5 and 1.6.0. It runs both once it has started again, and later releases just try again. PlatformAdmins that already run are safe.',
  },
  'platformadmins-disagree': {
    severity: 'warning',
    summary: 'PlatformAdmins in one namespace differ in version, security or components.',
    explanation:
      'They share one framework ConfigMap. The first fixes version and security for all, and each deletes the components that only the others list, hand edits included.',
  },
} as const satisfies CatalogueSection;
