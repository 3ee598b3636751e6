/** A Map or a WeakMap. */
interface Store<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under a key, which is made when it is first asked for. */
export function getOrMake<K, V>(map: Store<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make(key)));
  return value;
}

/** A copy to keep, since a string that was cut from a file keeps all of the file alive. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

const mostRecent = 1000;
const longestRemembered = 300;

/** For a question that is asked very often about few short texts. It forgets all once it knows many. */
export function memoizeRecent<V>(compute: (text: string) => V): (text: string) => V {
  // An object, unlike a Map, compares a key that it has seen before by its address.
  let recent = Object.create(null) as Record<string, { value: V }>;
  let size = 0;
  return (text) => {
    if (text.length > longestRemembered) return compute(text);
    const known = recent[text];
    if (known !== undefined) return known.value;
    if (++size % mostRecent === 0) recent = Object.create(null) as typeof recent;
    const value = compute(detached(text));
    recent[text] = { value };
    return value;
  };
}

/** Works out the result for each object once, and keeps it for as long as that object lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => getOrMake(known, key, compute);
}
