import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFrames } from "../../../protocol/wire/frames.ts";
import { junk } from "../../support/arbitrary-junk.js";
import { fuzz } from "../../support/fuzz.js";
import { frame } from "../../support/wire.js";

function read(bytes, cuts, skipped) {
  const input = new PassThrough();
  const bodies = [];
  const ended = new Promise((resolve) => {
    readFrames(input, 1000, {
      frame: (body) => bodies.push(body),
      end: (cause) => resolve({ bodies, broken: !!cause }),
      skipped,
    });
  });
  const places = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  for (let at = 1; at < places.length; at++) input.write(bytes.subarray(places[at - 1], places[at]));
  input.end();
  return ended;
}

const bodies = fc.array(fc.string({ unit: "grapheme", maxLength: 20 }), { maxLength: 6 });
const cuts = fc.array(fc.nat(), { maxLength: 12 });

const stray = fc
  .array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("Content-", "content-x", "\r\n", "\n", "C")))
  .map((pieces) => pieces.join(""));

test("however the bytes are cut, every frame before any junk is read whole, and the reader ends", () =>
  fc.assert(
    fc.asyncProperty(bodies, fc.option(junk), cuts, async (sent, tail, places) => {
      const bytes = Buffer.concat([...sent.map((body) => Buffer.from(frame(body))), ...(tail ? [tail] : [])]);
      const [cut, whole] = await Promise.all([read(bytes, places), read(bytes, [])]);
      expect(cut).toEqual(whole);
      if (tail) expect(cut.bodies.slice(0, sent.length)).toEqual(sent);
      else expect(cut).toEqual({ bodies: sent, broken: false });
    }),
    fuzz(500),
  ));

test("however the bytes are cut, a reader that skips stray output finds every frame in it", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(stray, fc.string())), stray, cuts, async (sent, tail, places) => {
      const bytes = Buffer.from(sent.map(([before, body]) => before + frame(body)).join("") + tail);
      expect(await read(bytes, places, () => {})).toEqual({ bodies: sent.map(([, body]) => body), broken: false });
    }),
    fuzz(500),
  ));
