import fc from "fast-check";

export const junk = fc.oneof(
  fc.uint8Array({ minLength: 1 }).map((bytes) => Buffer.from(bytes)),
  fc
    .array(fc.constantFrom("Content-Length: ", "Content-Type: x", "\r\n", "\n", "\r", "2", "-1", "9999", "{}", " "))
    .map((pieces) => Buffer.from(pieces.join(""))),
);
