type Method<Args extends unknown[]> = (...args: Args) => unknown;

interface Patch<Args extends unknown[]> {
  /** The method below the patch. */
  original: Method<Args>;
  undo(): void;
}

/**
 * Replaces a method of an object that others use and may patch too. Undefined if it is missing or read-only. Once
 * undone, the patch is gone without a trace, or only passes calls on if a later one holds it.
 */
export function patchMethod<Name extends string, Target extends Record<Name, Method<never>>>(
  target: Target,
  name: Name,
  replacement: (original: Method<Parameters<Target[Name]>>, ...args: Parameters<Target[Name]>) => unknown,
): Patch<Parameters<Target[Name]>> | undefined {
  type Args = Parameters<Target[Name]>;
  const own = Object.hasOwn(target, name) ? target[name] : undefined;
  const original: Method<Args> = (...args) => (own ?? Object.getPrototypeOf(target)[name]).apply(target, args);
  let isUndone = false;
  const patched: Method<Args> = (...args) => (isUndone ? original(...args) : replacement(original, ...args));
  if (typeof target[name] !== "function" || !Reflect.set(target, name, patched)) return undefined;
  return {
    original,
    undo() {
      isUndone = true;
      if (!Object.is(target[name], patched)) return;
      if (own) Reflect.set(target, name, own);
      else Reflect.deleteProperty(target, name);
    },
  };
}
