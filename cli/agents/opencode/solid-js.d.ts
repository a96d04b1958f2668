// opencode gives its plugins its own copy of Solid, so none is installed or bundled.
declare module "solid-js" {
  export function createRoot(run: (dispose: () => void) => void): void;
  export function createEffect(run: () => void): void;
}
