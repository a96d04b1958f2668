import { describe, expect, test } from "vitest";
import { isCatchAll } from "../../protocol/call/labels.ts";

describe("a catch-all option", () => {
  test.each([
    "Something else",
    "something else…",
    "✏️ Something else entirely",
    "Something else (Recommended)",
    "Something else — I'll describe it",
    "Other (please specify)",
    "Other, please specify",
    "Other: ____",
    "Other / something else",
    "Other [tell me which]",
    "A different name (I’ll type it)",
    "Let me explain",
    "None of the above",
    "其他",
    "其他（请说明）",
    "その他（自由記述）",
    "기타 (직접 입력)",
    "Otra opción",
    "Autre : précisez",
    "Sonstiges (bitte angeben)",
    "Другое",
    "อื่นๆ",
    "कुछ और",
  ])("is %s", (label) => expect(isCatchAll(label)).toBe(true));

  test.each([
    "Custom statement",
    "Custom",
    "Other services first",
    "Other, smaller services",
    "Other: Redis",
    "Do something else first",
    "Specify the port in .env",
    "Postgres (other region)",
    "Explain",
    "Type",
    "None",
    "其他服务优先",
    "Otros servicios primero",
    "…",
    "",
  ])("is not %j", (label) => expect(isCatchAll(label)).toBe(false));
});
