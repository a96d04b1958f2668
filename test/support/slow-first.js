import { BaseSequencer } from "vitest/node";

/** Vitest starts the largest files first, so a small file that runs for minutes would end its suite alone. */
export const startingWith = (slowFile) =>
  class extends BaseSequencer {
    async sort(files) {
      const isSlow = ({ moduleId }) => moduleId.endsWith(`/${slowFile}`);
      return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
    }
  };
