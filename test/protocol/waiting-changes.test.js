import { expect, test } from "vitest";
import { WaitingFeed, WaitingMirror } from "../../protocol/waiting-changes.ts";

const [first, second, third] = ["a", "b", "c"].map((id, askedAt) => ({ id, askedAt }));

/** `arrivals` has one list for each message that the feed sent. */
function feedInto(mirror) {
  const arrivals = [];
  const notify = (_, changes) => arrivals.push(mirror.follow(changes, arrivals.length === 0));
  return { feed: new WaitingFeed({ notify }), arrivals };
}

test("a mirror has what its feed sends, in turn, and tells an arrival from a change", () => {
  const mirror = new WaitingMirror();
  const { feed, arrivals } = feedInto(mirror);
  const leftForLater = { ...first, pending: true };
  feed.send([first]);
  feed.send([first]);
  feed.send([leftForLater, second]);
  expect(mirror.items).toEqual([second, leftForLater]);
  // A questionnaire that ends and is asked again between two messages is new.
  feed.remove(second.id, { ending: "interrupted" });
  feed.send([leftForLater, second]);
  expect(arrivals).toEqual([[first], [second], [second]]);
});

test("a new feed's first message replaces the list, and what still waits is no arrival", () => {
  const mirror = new WaitingMirror();
  feedInto(mirror).feed.send([first, second]);
  const { feed, arrivals } = feedInto(mirror);
  feed.send([second, third]);
  expect([mirror.items, arrivals]).toEqual([[second, third], [[third]]]);
});
