// Names a browser by its `User-Agent`. Only the words in these tables get into a name, so a browser can't choose one.

/** The first match counts, since a browser also claims to be those that it descends from. */
const BROWSERS = Object.entries({
  Edge: /\bEdg(A|iOS)?\//,
  Opera: /\bOP[RT]\//,
  "Samsung Internet": /\bSamsungBrowser\//,
  Firefox: /\b(Firefox|FxiOS)\//,
  Chrome: /(Chrome|CriOS)\//,
  Safari: /\bAppleWebKit\//,
});

const SYSTEMS = Object.entries({
  iPhone: /\biPhone\b/,
  iPad: /\biPad\b/,
  Android: /\bAndroid\b/,
  Windows: /\bWindows\b/,
  ChromeOS: /\bCrOS\b/,
  // Safari on an iPad says that it is on a Mac.
  "Mac or iPad": /\bMacintosh\b(?!.*(Chrome|Firefox)\/)/,
  Mac: /\bMacintosh\b/,
  Linux: /\bLinux\b/,
});

export const UNKNOWN_BROWSER = "A browser";

export function deviceName(userAgent = ""): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map((table) => table.find(([, sign]) => sign.test(userAgent))?.[0]);
  return `${browser ?? UNKNOWN_BROWSER}${system ? ` on ${system}` : ""}`;
}
