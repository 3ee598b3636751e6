export interface IgnorePattern {
  test(path: string): boolean;
}

/**
 * Compiles a pattern of `.gitignore`'s form, without `!` and character classes. It is matched
 * against forward-slash relative paths, in which a folder ends with a slash. A regular expression
 * would take exponential time over many wildcards.
 */
export function compileIgnorePattern(pattern: string): IgnorePattern {
  const isAnchored = /\/./.test(pattern);
  const written = pattern.replace(/^\.?\//, '').match(/\*\*\/|\*\*|[*?]|[^*?]+/g) ?? [];
  const parts = isAnchored ? written : ['**/', ...written];
  return {
    test: (path) =>
      parts
        .reduce((starts, part) => endsOf(part, path, starts), [0])
        .some((end) => pattern.endsWith('/') || end === path.length || path[end] === '/'),
  };
}

/** The offsets at which a part can end, given those at which it can start. Both ascend. */
function endsOf(part: string, path: string, starts: readonly number[]): number[] {
  if (!part.startsWith('*')) {
    const fits = (start: number): boolean =>
      part === '?' ? (path[start] ?? '/') !== '/' : path.startsWith(part, start);
    return starts.filter(fits).map((start) => start + part.length);
  }
  const ends: number[] = [];
  let next = 0;
  let isInside = false;
  for (let offset = starts[0] ?? Infinity; offset <= path.length; offset++) {
    const isStart = starts[next] === offset;
    const followsSlash = path[offset - 1] === '/';
    if (isStart) next++;
    isInside = isStart || (isInside && !(part === '*' && followsSlash));
    if (isStart || (isInside && (part !== '**/' || followsSlash))) ends.push(offset);
  }
  return ends;
}
