import fc from "fast-check";
import { imageOwner } from "../../server/questionnaire/images.ts";
import { reduce } from "../../server/questionnaire/reduce.ts";
import { viewOf } from "../../server/questionnaire/view.ts";
import { arbitraryIntents, inEditor } from "./arbitrary-intents.js";

const imageEvent = fc.record({
  kind: fc.constantFrom("attached", "attached", "detach"),
  image: fc.constantFrom("a", "b"),
});

/** Intents, with images attached and removed between them. */
export const arbitraryEvents = fc
  .tuple(arbitraryIntents, fc.array(fc.tuple(fc.nat(), imageEvent), { maxLength: 6 }))
  .map(([intents, images]) =>
    images.reduce((all, [at, event]) => all.toSpliced(at % (all.length + 1), 0, event), intents),
  );

/** The questionnaire after one of those events. */
export function step(questionnaire, event) {
  if (event.kind !== "attached") {
    return reduce(questionnaire, inEditor(event, viewOf(questionnaire, { waiting: 0 }, true)));
  }
  const page = imageOwner(questionnaire);
  const image = { id: event.image, name: "shot.png", path: `/${event.image}.png`, mimeType: "image/png", bytes: 1 };
  return page === undefined
    ? questionnaire
    : reduce(questionnaire, { kind: "edits", edits: [{ kind: "addImage", page, image }] });
}
