// The editor reads some of its texts as markup.
import { sanitize } from '@yurt-toolkit/core/model';

/** For a picker, in which `$(name)` is an icon. */
export function withoutIcons(text: string): string {
  return sanitize(text).replaceAll('$(', '$\u200b(');
}

/** For a notification or a dialog, in which `[text](command:name)` is a link. */
export function withoutLinks(text: string): string {
  return withoutIcons(text).replaceAll('](', ']\u200b(');
}
