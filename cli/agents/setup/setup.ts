export async function runSetup(_agent: string | undefined, _options: object): Promise<void> {
  throw new Error("`setup` is not built yet.");
}
