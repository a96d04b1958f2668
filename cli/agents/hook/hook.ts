export async function runHook(_agent: string): Promise<void> {
  throw new Error("`hook` is not built yet.");
}
