import type { CatalogueSection } from '../../model/index.js';

export const structure = {
  'wrong-indentation': {
    severity: 'error',
    summary: 'A key or block is indented too little or too much.',
    explanation:
      'Indentation decides which key a line belongs to, so a shifted line becomes an unknown field, part of another value or a syntax error. The message says where the schema expects it. It is repaired when only one indentation makes sense.',
  },
  'missing-dash': {
    severity: 'error',
    summary: 'An item of a list lacks its dash.',
    explanation:
      'Without "- ", the lines are read as a map, or as more fields of the item above, whose values they then replace. Add the dash.',
  },
  'extra-dash': {
    severity: 'error',
    summary: 'A dash starts a list item where none belongs.',
    explanation:
      'The dash turns a map into a list, or splits one item into two incomplete ones. Remove it.',
  },
  'unknown-field': {
    severity: 'error',
    summary: 'A key is not a field of the object that it is in.',
    explanation:
      'Strict validation refuses an unknown field. Inside a template it is silently dropped, so the setting has no effect. Names are case-sensitive. The message names the likely field, and a slip of case, number or one letter is repaired.',
  },
  'wrong-nesting': {
    severity: 'error',
    summary: 'A block has a level too many or too few.',
    explanation:
      'A label selector keeps its labels under "matchLabels", while a nodeSelector and other plain labels have no such level. A YurtAppOverrider has no "spec".',
  },
  'misplaced-field': {
    severity: 'error',
    summary: 'A field is written at the wrong level.',
    explanation:
      'The field exists, but in a block above or below this one. Where it stands, it is refused or dropped. Move it to the place that the message names.',
  },
  'field-of-other-api-version': {
    severity: 'error',
    summary: 'A field belongs to another API version of the kind.',
    explanation:
      "Fields are added, renamed and removed between API versions. Use this version's fields, or declare the version that has this one. To move a whole resource to another version, leave `apiVersion` as it was and run `kubectl yurt migrate`.",
  },
  'api-version-mismatch': {
    severity: 'error',
    summary: 'The resource is written for another API version than it declares.',
    explanation:
      'Several of its fields fit another version of the kind, so the apiVersion is the likely mistake. Declare the version that it is written for; `kubectl yurt migrate` can then rewrite it for another.',
  },
  'field-of-other-release': {
    severity: 'error',
    summary: 'A field does not exist in the targeted OpenYurt release.',
    explanation:
      "That release's CRD lacks the field, so the API server refuses or drops it. Remove it, or set `--openyurt-version` to the release that you run.",
  },
  'field-of-other-kubernetes': {
    severity: 'error',
    summary: 'A field does not exist in the targeted Kubernetes version.',
    explanation:
      "That version's API server refuses or drops the field. Remove it, or set `--kubernetes-version` to the version that you run.",
  },
  'newer-kubernetes': {
    severity: 'warning',
    summary: 'A field cannot be checked, because the targeted Kubernetes is newer than we know.',
    explanation:
      "The newest version that we know lacks the field, so it is either new or misspelt. `validate --cluster` lets the server decide. OpenYurt's own manager drops such a field from a template, and the embedded controller keeps it.",
  },
  'missing-field': {
    severity: 'error',
    summary: 'A required field is absent or empty.',
    explanation:
      "The API server or the webhook refuses the resource, or a workload made from it, without this field. Add it. It is a warning where OpenYurt's webhook fills in an empty value with which the resource runs.",
  },
  'unknown-value': {
    severity: 'error',
    summary: 'A field that takes one of a fixed set of values has another.',
    explanation:
      'Values are case-sensitive. The message names the likely one, and a slip of case or of one letter is repaired.',
  },
  'wrong-type': {
    severity: 'error',
    summary: 'A value has the wrong type.',
    explanation:
      'The API server cannot decode it. A quoted number or boolean is repaired, and so is a single value where a list belongs.',
  },
  'unquoted-string': {
    severity: 'error',
    summary: 'A string is written so that YAML reads it as a number or a boolean.',
    explanation:
      'kubectl reads `yes`, `no`, `on`, `off`, `y` and `n` as booleans, `0644` as the octal number 420, `1e3` as 1000 and `1.10` as 1.1. The API server refuses these where it expects a string. Put quotes around the value.',
  },
  'number-out-of-bounds': {
    severity: 'error',
    summary: "A number is outside what its field's type can hold.",
    explanation:
      'Most counts and ports are 32-bit integers, and a CRD may set a minimum. The API server refuses anything else.',
  },
  'malformed-string': {
    severity: 'error',
    summary: 'A string lacks the form that the schema demands.',
    explanation:
      'Timestamps must follow RFC 3339, and a CRD may set a pattern or a length. The API server refuses anything else.',
  },
} as const satisfies CatalogueSection;
