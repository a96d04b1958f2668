import { until } from "../../../support/until.js";

/** Shorter than for other tests, because a page with a fault makes many rounds wait this long. */
export const PATIENCE_MS = Number(process.env.ASK_TEST_PATIENCE_MS ?? 15_000);

/** Resolves with the first truthy value of `probe`, or with nothing when the time is up. */
export async function eventually(probe, milliseconds = PATIENCE_MS) {
  const deadline = Date.now() + milliseconds;
  async function look() {
    const isLast = Date.now() > deadline;
    const value = await probe();
    return value ? { value } : isLast && {};
  }
  return (await until(look, "", Number.POSITIVE_INFINITY)).value;
}
