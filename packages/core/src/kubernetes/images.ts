import { memoizeRecent, quote } from '../model/index.js';
import type { Field } from './field.js';

const hostPart = '[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?';
const registry = `(?:${hostPart}(?:\\.${hostPart})*|\\[[\\da-fA-F:]+\\])(?::\\d+)?`;
const pathPart = '[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*';
const digest = 'sha256:[\\da-f]{64}|sha384:[\\da-f]{96}|sha512:[\\da-f]{128}';
const reference = new RegExp(
  `^(?:${registry}/)?${pathPart}(?:/${pathPart})*(?::(\\w[\\w.-]{0,127}))?(?:@(${digest}))?$`,
);
/** A name of 255 characters, with a tag and a digest. */
const longestReference = 520;

export const isImageReference = memoizeRecent(
  (image: string): boolean => image.length <= longestReference && reference.test(image),
);

export function defaultPullPolicy(image = ''): string {
  const match = isImageReference(image) ? reference.exec(image) : null;
  if (match === null) return 'IfNotPresent';
  const [, tag, pinned] = match;
  return tag === 'latest' || (tag ?? pinned) === undefined ? 'Always' : 'IfNotPresent';
}

export function checkImage(image: string | undefined, field: Field): void {
  if (!image) {
    field.missing('Name the image to run.');
  } else if (field.judgesPods && !isImageReference(image)) {
    const trimmed = image.trim();
    if (trimmed === image) {
      field.report('malformed-image', `No node can pull ${quote(image)}: ${imageFault(image)}`);
    } else {
      const message = `The image ${quote(image)} starts or ends with white space, so no pod can be created. Remove it.`;
      field.report('image-whitespace', message, trimmed ? { repair: field.changeTo(trimmed) } : {});
    }
  }
}

function imageFault(image: string): string {
  if (/[${}<>]/.test(image)) return 'it still holds a placeholder. Fill that in.';
  if (image.includes('://')) return 'an image is not a URL. Remove the part up to "://".';
  if (image.endsWith(':')) return 'its tag is empty. Add the tag, or remove the ":".';
  if (isImageReference(image.toLowerCase())) {
    return 'its name has capitals. Fill in any placeholder, and write the rest in lowercase.';
  }
  return 'it is not an image reference. Write it as "registry/name:tag" or "registry/name@sha256:digest".';
}
